export {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCRequest,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
  type RequestId,
  type Result,
  type Server,
  type ServerContext,
  type Tool,
  type Transport,
} from "npm:@modelcontextprotocol/server@2.6.0";
export {
  declaresTasksExtension,
  InMemoryTaskStore,
  type Task,
  type TaskHandle,
  TasksExtension,
} from "npm:@modelcontextprotocol/server@2.6.0/ext/tasks";
export { serveStdio, StdioServerTransport } from "npm:@modelcontextprotocol/server@2.6.0/stdio";
