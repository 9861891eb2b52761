// Folds a task's events into the one value that decisions, writes and views all come from.
import type { Author, Task } from "../contracts/task.js";
import { listItems, textOf } from "../markdown/tree.js";
import { decode, replyKey, type TaskData, type Thread } from "../thread/decode.js";
import {
  type AgentPost,
  counts,
  isAgentPost,
  type Milestone,
  type PersonEvent,
  type PlanEvent,
  type ReplyEvent,
  type SplitEvent,
  type ThreadEvent,
  type VerdictEvent,
} from "../thread/events.js";
import type { Workflow } from "./options.js";
import { type Position, positionOf } from "./position.js";
import { addComment, addHandOver, addNotice, newProposal, type Proposal } from "./proposal.js";

/** A plan that was posted. */
interface Revision {
  event: PlanEvent;
  /** 1 for the first plan. A hand-over ends the series, unless the task is sent back. */
  number: number;
}

/** A proposed split, and how far it has been carried out. */
export interface SplitProposal extends Proposal<VerdictEvent> {
  started?: SplitEvent;
  /** The keys of the tasks that the thread records as created, by position. */
  created: Map<number, string>;
  /** The keys of all its tasks, once they exist. */
  done?: string[];
}

/** What a task's comments add up to. */
interface History {
  /** The newest verdict, plan or hand-over. The task's column and tag follow it. */
  milestone?: Milestone;
  /** The newest verdict, and the newest that said Ready. */
  verdict?: VerdictEvent;
  ready?: VerdictEvent;
  /** The newest plan. */
  plan?: Proposal<PlanEvent>;
  /** Every plan, oldest first. */
  revisions: Revision[];
  /** Present while the milestone proposes a split. */
  split?: SplitProposal;
  /** Resuming a paused task grants a fresh try, so these two and the budget count from the newest pause. */
  sincePause: { pause?: AgentPost; verdicts: VerdictEvent[]; revisions: number };
  /** The `@explain-plan` comments that wait for an answer, and the answers that the newest plan has had. */
  explanations: { open: PersonEvent[]; given: number; isAtLimit: boolean };
  /** The keys of the notes that were posted. */
  notes: Set<string>;
  /** The newest result of `verify` for the newest plan. */
  check?: ReplyEvent;
  lastPost?: AgentPost;
  hasNewerFormat: boolean;
}

/** All that is known of one task. */
export interface TaskState extends TaskData, Position, History {
  workflow: Workflow;
  thread: Thread;
}

export const EXPLAIN_TOPIC = "explain";
export const EXPLAIN_LIMIT_TOPIC = "explain-limit";

/** Whether the next plan would be a revision of the newest one. */
export const isRevising = ({ plan }: Pick<History, "plan">): boolean =>
  plan !== undefined && (!plan.handOver || plan.request !== undefined);

/** Starts a proposal with the comments that arrived while it was being written. */
function propose<Event extends PlanEvent | VerdictEvent>(
  event: Event,
  events: ThreadEvent[],
  workflow: Workflow,
): Proposal<Event> {
  const proposal = newProposal(event);
  for (const earlier of events.slice(0, event.index))
    if (counts(earlier) && !event.basis.hasSeen(earlier)) addComment(proposal, earlier, workflow);
  return proposal;
}

function addPlan(history: History, proposal: Proposal<PlanEvent>): void {
  const number = isRevising(history) ? (history.revisions.at(-1)?.number ?? 0) + 1 : 1;
  history.revisions.push({ event: proposal.event, number });
  history.sincePause.revisions = number === 1 ? 0 : history.sincePause.revisions + 1;
  history.explanations = { ...history.explanations, given: 0, isAtLimit: false };
  history.plan = proposal;
  history.check = undefined;
}

function addSplitStage(split: SplitProposal, event: SplitEvent): void {
  const { stage, position, blocks } = event;
  const [, key] = / is (.+)\.$/.exec(blocks[0] ? textOf(blocks[0]).trim() : "") ?? [];
  if (stage === "started") split.started = event;
  if (stage === "created" && position && key) split.created.set(position, key);
  if (stage === "done")
    split.done ??= listItems(blocks).map((item) => textOf(item).replace(/: .*/s, "").trim());
}

function addEvent(history: History, event: ThreadEvent, events: ThreadEvent[], workflow: Workflow): void {
  const { plan, split, explanations } = history;
  const proposal = split ?? plan;
  switch (event.type) {
    case "person":
      if (proposal) addComment(proposal, event, workflow);
      if (plan && event.role === "team" && event.asksToExplain && !explanations.isAtLimit)
        explanations.open.push(event);
      return;
    case "ready":
    case "questions":
    case "invalid":
      history.milestone = history.verdict = event;
      history.sincePause.verdicts.push(event);
      if (event.type === "ready") history.ready = event;
      history.split =
        event.recommends === "split"
          ? { ...propose(event, events, workflow), created: new Map() }
          : undefined;
      return;
    case "plan":
      addPlan(history, propose(event, events, workflow));
      history.milestone = event;
      history.split = undefined;
      return;
    case "closing":
      if (plan) addHandOver(plan, event);
      history.milestone = event;
      history.split = undefined;
      return;
    case "notice":
      if (proposal) addNotice(proposal, event);
      return;
    case "split":
      if (split) addSplitStage(split, event);
      return;
    case "answer":
      // Answers are counted, and not questions, which their authors can delete.
      explanations.given++;
      explanations.open = explanations.open.filter(
        ({ comment }) => replyKey(EXPLAIN_TOPIC, comment) !== event.key,
      );
      return;
    case "note":
      history.notes.add(event.key);
      if (plan && event.key === replyKey(EXPLAIN_LIMIT_TOPIC, plan.event.comment))
        history.explanations = { ...explanations, open: [], isAtLimit: true };
      return;
    case "check":
      history.check = event;
      return;
    case "pause":
      history.sincePause = { pause: event, verdicts: [], revisions: 0 };
      return;
    case "newer":
      history.hasNewerFormat = true;
  }
}

function fold(events: ThreadEvent[], workflow: Workflow): History {
  const history: History = {
    revisions: [],
    sincePause: { verdicts: [], revisions: 0 },
    explanations: { open: [], given: 0, isAtLimit: false },
    notes: new Set(),
    lastPost: events.findLast(isAgentPost),
    hasNewerFormat: false,
  };
  for (const event of events) addEvent(history, event, events, workflow);
  return history;
}

/** `keepsMarkdown` says whether the board returns text exactly as it was written. */
export function stateOf(data: TaskData, workflow: Workflow, keepsMarkdown = false): TaskState {
  const thread = decode(data, workflow, keepsMarkdown);
  const { task, comments, attachment } = data;
  return {
    task,
    comments,
    attachment,
    workflow,
    thread,
    ...positionOf(task, workflow),
    ...fold(thread.events, workflow),
  };
}

/** The account that posted a comment of this kind as an agent, and whose footers do not count today. */
export function formerAccount({ thread }: TaskState, kind: "plan" | "questions"): Author | undefined {
  return thread.uncountedFooters.findLast((footer) => footer.kind === kind)?.author;
}

/** What a task's spending is counted under. */
export function budgetAccount({ task, sincePause: { pause } }: TaskState): Task["id"] {
  return pause ? `${task.id}@${pause.comment.id}` : task.id;
}
