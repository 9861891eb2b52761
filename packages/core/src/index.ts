export { boardClient } from "./client/client.js";
export type {
  Assignment,
  BoardClient,
  CommentView,
  Submission,
  SubmissionResult,
  TaskEdit,
  TaskState,
  TaskStatus,
  TaskView,
} from "./client/types.js";
export { type Clock, systemClock } from "./clock.js";
export type * from "./contracts/agent.js";
export type * from "./contracts/board.js";
export * from "./contracts/define-board.js";
export type * from "./contracts/dispatcher.js";
export type * from "./contracts/ledger.js";
export type * from "./contracts/model.js";
export type * from "./contracts/task.js";
export * from "./contracts/verdict.js";
export * from "./errors.js";
export { listedCriteria } from "./markdown/sections.js";
export { findPlanFaults } from "./plan/faults.js";
export { type Criterion, type Plan, type PlanDocument, planSchema, type Subtask } from "./plan/schema.js";
export type * from "./runner/events.js";
export { inProcessDispatcher } from "./runner/in-process-dispatcher.js";
export type * from "./runner/options.js";
export { runAgents } from "./runner/run-agents.js";
export { startService } from "./runner/service.js";
export { type Journal, openJournal } from "./spend/journal.js";
export { createMeter, type JobMeter, type MeterOptions } from "./spend/meter.js";
export { memoryLedger } from "./spend/spend.js";
export type { Write } from "./workflow/change.js";
export type { Outcome } from "./workflow/outcome.js";
export { type ColumnNames, sameName, type TagNames, type WorkflowOptions } from "./workflow/rules.js";
