// What happened on one task, as the report counts it. It goes by the thread alone, so it holds for closed tasks too.
import { readQuestions } from "../questions/list.js";
import { wordingOf } from "../questions/numbers.js";
import { questionState } from "../questions/replies.js";
import { type AgentPost, counts, isAgentPost, type ThreadEvent } from "../thread/events.js";
import type { TaskState } from "../workflow/state.js";
import { isWork, type Step } from "../workflow/step.js";

/** Times are milliseconds since 1970. */
export interface TaskHistory {
  createdAt: number;
  isClosed: boolean;
  verdicts: number[];
  plans: number[];
  approvals: { at: number; isFirstTry: boolean }[];
  questions: { at: number; isAnswered: boolean }[];
  advice: { at: number; isTaken: boolean }[];
  waits: { from: number; until: number; waitsFor: "people" | "agents" }[];
  /** What its spend is counted under. */
  accounts: string[];
}

const timeOf = ({ comment }: ThreadEvent): number => Date.parse(comment.createdAt);
const isVerdict = ({ type }: ThreadEvent): boolean => ["ready", "questions", "invalid"].includes(type);

/** The comments after which it is someone else's turn. */
const isTurn = (event: ThreadEvent): event is AgentPost =>
  isVerdict(event) || ["plan", "closing", "pause"].includes(event.type);

/** A question is answered once a later verdict no longer asks it, or a reply to the newest list settles it. */
function questionsOf({ thread: { events } }: TaskState): TaskHistory["questions"] {
  const asked = new Map<string, { at: number; isAnswered: boolean }>();
  for (const event of events.filter(isAgentPost).filter(isVerdict)) {
    const isList = event.type === "questions" && !event.recommends;
    const questions = isList ? readQuestions(event.blocks) : [];
    const replies = events.slice(event.index).filter(counts);
    const { open } = questionState([
      { kind: "questions", author: "", text: "", questions },
      ...replies.map(({ text }) => ({ kind: "person" as const, author: "", text })),
    ]);
    for (const question of asked.values()) question.isAnswered = true;
    for (const question of questions) {
      const wording = wordingOf(question.text);
      asked.set(wording, {
        at: asked.get(wording)?.at ?? timeOf(event),
        isAnswered: !open.includes(question),
      });
    }
  }
  return [...asked.values()];
}

function adviceOf({ thread, milestone, split, task }: TaskState): TaskHistory["advice"] {
  const openAdvice = milestone?.type === "questions" ? milestone.recommends : undefined;
  const isTaken = openAdvice === "split" ? split?.started !== undefined : task.closed;
  const given = new Map<string, TaskHistory["advice"][number]>();
  for (const event of thread.events) {
    const kind = event.type === "questions" && event.recommends;
    if (kind && !given.has(kind))
      given.set(kind, { at: timeOf(event), isTaken: isTaken && kind === openAdvice });
  }
  return [...given.values()];
}

/** A plan that is sent back and approved again counts once. */
function approvalsOf({ thread, revisions }: TaskState): TaskHistory["approvals"] {
  const first = thread.events.find(({ type }) => type === "closing");
  const plans = revisions.filter(({ event }) => first && event.index < first.index);
  return first ? [{ at: timeOf(first), isFirstTry: plans.length <= 1 }] : [];
}

/**
 * After questions, a plan or a pause, people are waited for until their last comment before the agents' next step.
 * An edit or a tag leaves no time in the thread, so without a comment the whole gap counts as theirs.
 */
function waitsOf({ task, thread: { events } }: TaskState, step: Step, now: number): TaskHistory["waits"] {
  const turns = events.filter(isTurn);
  const isWaiting = step.type === "wait" || isWork(step);
  return [undefined, ...turns].flatMap((turn, at): TaskHistory["waits"] => {
    const next = turns[at];
    if (!next && !isWaiting) return [];
    const from = turn ? timeOf(turn) : Date.parse(task.createdAt);
    const until = next ? timeOf(next) : now;
    if (!turn || turn.type === "ready") return [{ from, until, waitsFor: "agents" }];
    const reply = (next || isWork(step)) && events.slice(turn.index, next?.index).findLast(counts);
    const repliedAt = reply ? timeOf(reply) : until;
    const agents = { from: repliedAt, until, waitsFor: "agents" } as const;
    // Nobody is waited for while the work is being built.
    return turn.type === "closing" ? [agents] : [{ from, until: repliedAt, waitsFor: "people" }, agents];
  });
}

/** `undefined` for a task that the agents have not commented on. */
export function historyOf(state: TaskState, step: Step, now: number): TaskHistory | undefined {
  const { task, thread, revisions, lastPost } = state;
  if (!lastPost) return undefined;
  const pauses = thread.events.filter(({ type }) => type === "pause");
  return {
    createdAt: Date.parse(task.createdAt),
    isClosed: task.closed,
    verdicts: thread.events.filter(isVerdict).map(timeOf),
    plans: revisions.map(({ event }) => timeOf(event)),
    approvals: approvalsOf(state),
    questions: questionsOf(state),
    advice: adviceOf(state),
    waits: waitsOf(state, step, now),
    accounts: [task.id, ...pauses.map(({ comment }) => `${task.id}@${comment.id}`)],
  };
}
