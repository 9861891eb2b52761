// `@explain-plan`: each question gets one reply, and the task stays as it is.
import { safeBlocks } from "../markdown/safe.js";
import { asksToExplain, EXPLAIN, REVISE } from "../thread/commands.js";
import { digest } from "../thread/fingerprint.js";
import { after, byPeople, type Entry, newest } from "../thread/thread.js";
import { replyWith } from "./approval.js";
import { type BoardProfile, type Change, comment, newFooter } from "./change.js";
import type { Snapshot } from "./snapshot.js";
import type { Explain, Note, Step } from "./step.js";

/** For each revision of a plan. */
const MOST_ANSWERS = 5;

export const NO_MODEL = `Questions about a plan need a model, and the Architect has none. To change the plan, comment \`${REVISE}\` followed by your feedback.`;
const AT_LIMIT = `The Architect answers ${MOST_ANSWERS} questions about one plan, and has done so. It will not reply to \`${EXPLAIN}\` again until the plan is revised.`;

const keyOf = ({ comment }: Entry): string => digest("explain", comment.id);

/** The reply that is due to the oldest open question, on a task whose plan waits for review or was handed over. */
export function explainStep(snapshot: Snapshot, meanwhile: Step): Explain | Note | undefined {
  const isAtRest =
    (meanwhile.type === "wait" && meanwhile.agent === "architect") ||
    (meanwhile.type === "ignore" && meanwhile.state === "handed-over");
  const { thread } = snapshot;
  const plan = newest(thread, "plan");
  if (!isAtRest || !plan) return undefined;

  const limitKey = ({ comment }: Entry): string => digest("explain-limit", comment.id);
  const plans = thread.filter(({ kind }) => kind === "plan");
  // What was asked beyond an earlier plan's limit is not taken up again.
  const refused = plans.findLastIndex((earlier) => replyWith(snapshot, limitKey(earlier)));
  const first = plans[refused + 1];
  if (!first) return undefined;
  const questions = byPeople(after(thread, first)).filter(
    ({ comment, own }) => comment.author.trusted && asksToExplain(own?.blocks ?? []),
  );
  const question = questions.find((entry) => !replyWith(snapshot, keyOf(entry)));
  if (!question) return undefined;

  // Answers are counted, and not questions, which their authors can delete.
  const answers = after(thread, plan).filter(({ kind, footer }) => kind === "reply" && footer?.by);
  return answers.length < MOST_ANSWERS
    ? { type: "explain", agent: "architect", question, meanwhile }
    : { type: "note", agent: "architect", key: limitKey(plan), text: AT_LIMIT };
}

/** A reply to a question, as untrusted Markdown. */
export interface Answer {
  question: Entry;
  answer: string;
}

export function answerChange(
  snapshot: Snapshot,
  { question, answer, method }: Answer & { method: string },
  profile: BoardProfile,
): Change {
  const footer = newFooter(snapshot, { kind: "reply", input: keyOf(question), by: method });
  const text = `**About the plan, which is unchanged**\n\n${safeBlocks(answer)}`;
  return {
    outcome: "replied",
    report: "got a reply to a question about its plan",
    writes: [comment(snapshot, text, footer, profile)],
  };
}
