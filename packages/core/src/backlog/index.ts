export { type ImportOptions, importBacklog } from "./import.js";
export { type Backlog, type BacklogOptions, parseBacklog, readBacklog } from "./read.js";
export type { BacklogTask } from "./task.js";
