export { type JoanBoardOptions, joanBoard } from "./board.js";
export type { JoanConnectionOptions } from "./connect.js";
export { definition as default, type JoanConfig } from "./definition.js";
export type { JoanServer } from "./mcp/server.js";
