export { openCodebase } from "./codebase.js";
export { CodebaseError, type RefusalKind } from "./errors.js";
export { type LocalisationMetrics, scoreLocalisation } from "./evaluation.js";
export { type FileKind, fileKind } from "./file-kind.js";
export { type FollowingCodebase, type FollowOptions, followUpstream } from "./follow-upstream.js";
export { isTracked, type MergeBase, openMergeBase } from "./git/base.js";
export { type ScratchCheckout, scratchCheckout } from "./git/scratch-checkout.js";
export type {
  Codebase,
  CodebaseOptions,
  Commit,
  EditRequest,
  Excerpt,
  GrepOptions,
  GrepResult,
  History,
  LogOptions,
  OutlineEntry,
  Passage,
  PreparedEdit,
  RankedFile,
  RankOptions,
  RankQuery,
  ReadOptions,
} from "./types.js";
