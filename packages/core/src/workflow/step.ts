import type { AgentRole } from "../contracts/agent.js";
import type { Author } from "../contracts/task.js";
import type { Part } from "../contracts/verdict.js";
import type { PlanDocument } from "../plan/schema.js";
import type { Milestone, Offer, PersonEvent } from "../thread/events.js";
import type { Footer } from "../thread/footer.js";

/** A step that needs a model or rules to judge, and so counts against budgets and limits. */
export type Judgement =
  { type: "judge"; agent: "ba" } | { type: "plan" | "revise"; agent: "architect" } | Explain;

/** Answers a question about the plan. The task stays as it is `meanwhile`. */
interface Explain {
  type: "explain";
  agent: "architect";
  question: PersonEvent;
  meanwhile: Idle;
}

/** Says why a proposal still waits. That answers every command so far, so an approval must come after it. */
export interface Notice {
  type: "notice";
  agent: AgentRole;
  text: string;
  /** The edited plan or split that is now up for approval. */
  offer?: Offer;
  /** The task was handed over, and stays so. */
  isAfterHandOver?: boolean;
}

/** Posts one reply, and changes nothing else. */
export interface Note {
  type: "note";
  agent: AgentRole;
  text: string;
  /** From `replyKey`. The footer holds it, so that the note is posted once. */
  key: string;
}

/** Creates the tasks of an approved split. */
export interface Split {
  type: "split";
  agent: "ba";
  parts: Part[];
  /** Absent once the split has been announced as started. */
  approver?: Author;
}

/** Hands an approved plan to Development. */
export interface HandOver {
  type: "hand-over";
  agent: "architect";
  plan: PlanDocument;
  offer: Offer;
  /** Absent when a tag approved. */
  approver: Author | undefined;
}

/** A step that code can take alone. `finish` makes the column and tags follow a comment that is already posted. */
export type Action =
  | { type: "finish"; agent: AgentRole; milestone: Milestone }
  | { type: "announce"; agent: "architect"; plan: PlanDocument; footer: Footer }
  | { type: "pause"; agent: AgentRole; reason: string }
  | HandOver
  | Notice
  | Note
  | Split;

/** Nothing to do until a person acts. */
export type Idle =
  | { type: "wait"; agent: AgentRole }
  | { type: "ignore"; state: "outside" | "paused" | "invalid" | "handed-over" }
  | { type: "stranded"; problem: string; remedy: string };

export type Step = Judgement | Action | Idle;

export function isJudgement(step: Step): step is Judgement {
  return step.type === "judge" || step.type === "plan" || step.type === "revise" || step.type === "explain";
}

export function isWork(step: Step): step is Judgement | Action {
  return step.type !== "wait" && step.type !== "ignore" && step.type !== "stranded";
}

export function isWorkFor(step: Step, role: AgentRole): step is Judgement | Action {
  return isWork(step) && step.agent === role;
}

/** Where a task stands in the workflow. */
export type TaskPhase =
  /** The Business Analyst will judge it. */
  | "to-analyse"
  /** The Architect will plan or revise it. */
  | "to-plan"
  /** An agent has writes to make that need no judgement: a hand-over, a reply or an unfinished step. */
  | "to-finish"
  | "needs-answer"
  | "needs-review"
  | "invalid"
  | "paused"
  /** No agent will touch it until a person does what `remedy` says. */
  | "stranded"
  | "handed-over"
  /** It is closed, in another column, lacks the `onlyTag`, or was split. */
  | "outside";

export function phaseOf(step: Step): TaskPhase {
  switch (step.type) {
    case "judge":
      return "to-analyse";
    case "plan":
    case "revise":
      return "to-plan";
    case "explain":
      return phaseOf(step.meanwhile);
    case "notice":
      return step.isAfterHandOver ? "handed-over" : "to-finish";
    case "wait":
      return step.agent === "ba" ? "needs-answer" : "needs-review";
    case "ignore":
      return step.state;
    case "stranded":
      return "stranded";
    default:
      return "to-finish";
  }
}
