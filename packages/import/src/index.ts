export type { Backlog } from "./assemble.js";
export type { ColumnMap } from "./columns.js";
export { type ImportOptions, importBacklog } from "./import.js";
export { type BacklogOptions, parseBacklog, readBacklog } from "./read.js";
export type { BacklogTask } from "./task.js";
export type { BacklogField } from "./vocabulary.js";
