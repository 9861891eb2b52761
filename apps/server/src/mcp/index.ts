export type { McpOptions } from "./options.js";
export { createMcpServer, type WorkflowMcpServer } from "./server.js";
