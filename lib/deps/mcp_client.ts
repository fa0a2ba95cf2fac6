export {
  Client,
  deserializeMessage,
  InMemoryTransport,
  serializeMessage,
  type Transport,
} from "npm:@modelcontextprotocol/client@2.6.0";
