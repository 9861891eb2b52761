export type { ConnectionOptions } from "./board/connection.js";
export type { ChangeFeed } from "./board/feed.js";
export { findEvidenceFaults } from "./build/compare.js";
export type { BuildBrief, TickResult, Verification, VerifyOptions } from "./build/types.js";
export { boardClient } from "./client/client.js";
export type {
  Assignment,
  BoardClient,
  ClientOptions,
  CommentOptions,
  CommentView,
  RecommendationView,
  Seen,
  Submission,
  SubmissionResult,
  TaskEdit,
  TaskState,
  TaskStatus,
  TaskView,
  WorkflowClient,
} from "./client/types.js";
export { type Clock, systemClock } from "./clock.js";
export type {
  Agent,
  AgentRole,
  Analyst,
  Brief,
  BriefComment,
  CommentKind,
  ExplainBrief,
  JobContext,
  PlanBrief,
  Planner,
  Repository,
} from "./contracts/agent.js";
export type {
  Board,
  BoardLimits,
  CallOptions,
  Changes,
  Documents,
  Finding,
  Relations,
  TaskLink,
  TaskQuery,
  TaskSearch,
  WebhookEvent,
} from "./contracts/board.js";
export {
  type BoardChoice,
  type BoardContext,
  type BoardDefinition,
  defineBoard,
  type OptionsSchema,
} from "./contracts/define-board.js";
export type { BranchDiff, ChangedFile, DiffOptions, Progress } from "./contracts/diff.js";
export type { Cooldown, Dispatcher, JobHandler, Lease } from "./contracts/dispatcher.js";
export type { AgentEvent, AnalystCounts, ArchitectCounts, Summary, TaskResult } from "./contracts/events.js";
export type { Budget, Ledger, ModelCall, Spend } from "./contracts/ledger.js";
export type {
  Message,
  Meter,
  Model,
  ModelContext,
  ModelDefinition,
  ModelReply,
  ModelRequest,
  Price,
  Usage,
} from "./contracts/model.js";
export type { RelatedTask, Relation } from "./contracts/related.js";
export type { ServiceStatus, TaskFailure, Wait } from "./contracts/service-status.js";
export type {
  Author,
  Column,
  Comment,
  CommentDraft,
  Document,
  DocumentRef,
  Priority,
  Tag,
  Task,
  TaskDraft,
} from "./contracts/task.js";
export {
  type Part,
  type Pushback,
  pushbackSchema,
  type Question,
  type Recommendation,
  type Verdict,
  verdictSchema,
} from "./contracts/verdict.js";
export {
  type CriterionCheck,
  type Findings,
  findingsSchema,
  type Verifier,
  type VerifyBrief,
} from "./contracts/verifier.js";
export {
  BoardError,
  ConflictError,
  type FailureKind,
  type FailureOptions,
  InputError,
  isTaskFailure,
  ModelError,
  type ModelFailureKind,
  messageOf,
  TaskError,
} from "./errors.js";
export type { JudgeOptions, JudgeResult } from "./judge/judge.js";
export { judgeTask } from "./judge/judge-task.js";
export { listedCriteria } from "./markdown/sections.js";
export { findProseFaults } from "./plan/caveats.js";
export { isChore } from "./plan/chore.js";
export { findCitationFaults } from "./plan/citations.js";
export { numberCriteria } from "./plan/criteria.js";
export { findPlanFaults } from "./plan/faults.js";
export {
  type AmendedCriterion,
  type Criterion,
  type Plan,
  type PlanDocument,
  planSchema,
  type Subtask,
} from "./plan/schema.js";
export { type DuplicateScores, scoreDuplicates } from "./related/evaluate.js";
export { inProcessDispatcher } from "./runner/in-process-dispatcher.js";
export type {
  FinishOptions,
  RunnerOptions,
  RunningService,
  RunOptions,
  Service,
  ServiceOptions,
} from "./runner/options.js";
export { finishSteps, runAgents } from "./runner/run-agents.js";
export { startService } from "./runner/service.js";
export { maskSecrets } from "./secrets.js";
export { checkApprovers } from "./setup/board-checks.js";
export type { Check, CheckResult } from "./setup/check.js";
export { type DiagnoseOptions, type Diagnosis, diagnose } from "./setup/diagnose.js";
export { findWorkLeftOut, suggestOnlyTag } from "./setup/only-tag.js";
export { type Journal, openJournal } from "./spend/journal.js";
export { createMeter, type JobMeter, type MeterOptions } from "./spend/meter.js";
export { memoryLedger } from "./spend/spend.js";
export type { Write } from "./workflow/change.js";
export type { PlanOutline } from "./workflow/earlier-plan.js";
export { type ColumnNames, sameName, type TagNames, type WorkflowOptions } from "./workflow/options.js";
export type { Outcome } from "./workflow/outcome.js";
export { findVerdictFaults } from "./workflow/verdict-faults.js";
