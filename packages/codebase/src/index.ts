export { openCodebase } from "./codebase.js";
export { CodebaseError, type RefusalKind } from "./errors.js";
export { type LocalisationMetrics, scoreLocalisation } from "./evaluation.js";
export { type FileKind, fileKind } from "./file-kind.js";
export type {
  Codebase,
  CodebaseOptions,
  EditRequest,
  Excerpt,
  GrepOptions,
  GrepResult,
  PreparedEdit,
  RankedFile,
  RankQuery,
  ReadOptions,
} from "./types.js";
