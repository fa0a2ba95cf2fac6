export { TasksClientExtension } from "npm:@modelcontextprotocol/client@2.6.0/ext/tasks";
