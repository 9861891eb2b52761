export { CodebaseError, type RefusalKind } from "./errors.js";
export type * from "./types.js";
