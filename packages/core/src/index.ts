export type { ConnectionOptions } from "./board/connection.js";
export type { BuildBrief, TickResult, Verification, VerifyOptions } from "./build/types.js";
export { boardClient } from "./client/client.js";
export type {
  Assignment,
  ClientOptions,
  CodeStatus,
  CommentOptions,
  CommentView,
  RecommendationView,
  Seen,
  Submission,
  SubmissionResult,
  TaskEdit,
  TaskStatus,
  TaskView,
  WorkflowClient,
} from "./client/types.js";
export type { Clock } from "./clock.js";
export type {
  Agent,
  AgentRole,
  Analyst,
  BoardView,
  Brief,
  BriefAttachment,
  BriefComment,
  CommentKind,
  ExplainBrief,
  JobContext,
  PlanBrief,
  Planner,
  Repository,
  TaskLookup,
  TaskRecord,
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
export type { BranchState, TaskBranch, Upstream } from "./contracts/branches.js";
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
  Image,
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
export type { Blocker, FoundTask, RelatedTask, Relation } from "./contracts/related.js";
export type { ServiceStatus, TaskFailure, Wait } from "./contracts/service-status.js";
export type {
  Attachment,
  Author,
  Column,
  Comment,
  CommentDraft,
  Document,
  DocumentRef,
  FileDraft,
  Person,
  Priority,
  Tag,
  Task,
  TaskDraft,
} from "./contracts/task.js";
export type {
  BuildState,
  BuildStatus,
  Conflict,
  LastCheck,
  NextTask,
  OpenPlan,
  TeamReport,
} from "./contracts/team.js";
export type {
  Answer,
  AskedQuestion,
  Part,
  Pushback,
  Question,
  Recommendation,
  Verdict,
} from "./contracts/verdict.js";
export type { Concern, CriterionCheck, Findings, Verifier, VerifyBrief } from "./contracts/verifier.js";
export {
  BoardError,
  ConflictError,
  type FailureKind,
  type FailureOptions,
  InputError,
  ModelError,
  type ModelFailureKind,
  TaskError,
} from "./errors.js";
export type { JudgeOptions, JudgeResult } from "./judge/judge.js";
export { judgeTask } from "./judge/judge-task.js";
export { listedCriteria } from "./markdown/sections.js";
export { findPlanFaults } from "./plan/errors.js";
export type { AmendedCriterion, Criterion, Plan, PlanDocument, Subtask } from "./plan/schema.js";
export type { DuplicateScores } from "./related/evaluate.js";
export type {
  FinishOptions,
  RunnerOptions,
  RunOptions,
  Service,
  ServiceOptions,
} from "./runner/options.js";
export { runAgents } from "./runner/run-agents.js";
export { startService } from "./runner/service.js";
export type { Check, CheckResult } from "./setup/check.js";
export { type DiagnoseOptions, type Diagnosis, diagnose } from "./setup/diagnose.js";
export { suggestOnlyTag } from "./setup/only-tag.js";
export { type Journal, openJournal } from "./spend/journal.js";
export { createMeter, type JobMeter, type MeterOptions } from "./spend/meter.js";
export type { TaskIndex } from "./task-index/task-index.js";
export type { Write } from "./workflow/change.js";
export type { ColumnNames, TagNames, WorkflowOptions } from "./workflow/options.js";
export type { Outcome } from "./workflow/outcome.js";
export type { TaskPhase } from "./workflow/step.js";
