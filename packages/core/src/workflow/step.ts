import type { AgentRole } from "../contracts/agent.js";
import type { Author } from "../contracts/task.js";
import type { Part } from "../contracts/verdict.js";
import type { PlanDocument } from "../plan/schema.js";
import type { Footer } from "../thread/footer.js";
import type { Entry } from "../thread/thread.js";
import type { Objection } from "./approval.js";

/** A step that needs a model or rules to judge, and so counts against budgets and limits. */
export type Judgement =
  { type: "judge"; agent: "ba" } | { type: "plan" | "revise"; agent: "architect" } | Explain;

/** Answers a question about the plan. The task stays as it is `meanwhile`. */
export interface Explain {
  type: "explain";
  agent: "architect";
  question: Entry;
  meanwhile: Idle;
}

/** Posts one reply, and changes nothing else. */
export interface Note {
  type: "note";
  agent: AgentRole;
  text: string;
  /** What its footer bears, so that it is known to have been given. */
  key: string;
  /** For an edit: the fingerprint of what is now up for approval. */
  doc?: string;
}

/** Creates the parts of an approved split. */
export interface Split {
  type: "split";
  agent: "ba";
  proposal: Entry;
  parts: Part[];
  /** Absent once the split has been announced as started. */
  approver?: Author;
}

/** An approved plan, and what its builder must know besides. */
export interface HandOver {
  plan: PlanDocument;
  /** Absent when a tag approved. */
  approver: Author | undefined;
  /** What else the approver wrote since the plan, as safe Markdown. */
  remarks: string;
  /** How the plan differs from the one that was posted, as lines of safe Markdown. */
  differences: string[];
}

/** A step that code can take alone. */
export type Chore =
  | { type: "finish"; agent: AgentRole; record: Entry }
  | { type: "announce"; agent: "architect"; plan: PlanDocument; footer: Footer }
  | ({ type: "hand-over"; agent: "architect" } & HandOver)
  | { type: "reply"; agent: "architect"; objection: Objection }
  | Note
  | Split
  | { type: "pause"; agent: AgentRole; reason: string };

/** Nothing to do until a person acts. */
export type Idle =
  | { type: "wait"; agent: AgentRole }
  | { type: "ignore"; state: "outside" | "paused" | "invalid" | "handed-over" }
  | { type: "stranded"; problem: string; remedy: string };

export type Step = Judgement | Chore | Idle;

export function isJudgement(step: Step): step is Judgement {
  return step.type === "judge" || step.type === "plan" || step.type === "revise" || step.type === "explain";
}

export function isWork(step: Step): step is Judgement | Chore {
  return step.type !== "wait" && step.type !== "ignore" && step.type !== "stranded";
}

export function isWorkFor(step: Step, role: AgentRole): step is Judgement | Chore {
  return isWork(step) && step.agent === role;
}
