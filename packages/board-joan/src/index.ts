export { type JoanBoardOptions, joanBoard } from "./board.js";
export { definition as default } from "./definition.js";
export type { JoanServer } from "./mcp/server.js";
