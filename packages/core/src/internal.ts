// What the project's own packages share with core. It is not documented, and any release can change it.
export { type Connection, connect } from "./board/connection.js";
export { mapTasks, readTask } from "./board/inspect.js";
export { addTask } from "./client/edits.js";
export { parseJsonc } from "./config/jsonc.js";
export { isRecord } from "./config/normalise.js";
export { parser } from "./markdown/parser.js";
export { isLineBreak, openFence } from "./markdown/tree.js";
export { withoutBlock } from "./plan/description-block.js";
export { essence } from "./thread/fingerprint.js";
