// `@explain-plan`: each question gets one reply, and the task stays as it is.
import { safeBlocks } from "../markdown/safe.js";
import { EXPLAIN, REVISE } from "../thread/commands.js";
import { replyKey } from "../thread/decode.js";
import type { PersonEvent } from "../thread/events.js";
import { type BoardProfile, type Change, post } from "./change.js";
import { EXPLAIN_LIMIT_TOPIC, EXPLAIN_TOPIC, type TaskState } from "./state.js";
import type { Step } from "./step.js";

/** How many questions are answered about each revision of a plan. */
const MAX_ANSWERS = 5;

export const NO_MODEL = `Questions about a plan need a model, and the Architect has none. To change the plan, comment \`${REVISE}\` followed by your feedback.`;
const AT_LIMIT = `The Architect answers ${MAX_ANSWERS} questions about one plan, and has done so. It will not reply to \`${EXPLAIN}\` again until the plan is revised.`;

/** How many more questions about the newest plan would be answered. */
export function questionsLeft({ explanations: { given, open, isAtLimit } }: TaskState): number {
  return isAtLimit ? 0 : Math.max(0, MAX_ANSWERS - given - open.length);
}

/** The reply that is due to the oldest open question, on a task whose plan waits for review or was handed over. */
export function explainStep({ plan, explanations }: TaskState, meanwhile: Step): Step | undefined {
  const isAtRest =
    (meanwhile.type === "wait" && meanwhile.agent === "architect") ||
    (meanwhile.type === "ignore" && meanwhile.state === "handed-over");
  const [question] = explanations.open;
  if (!isAtRest || !plan || !question) return undefined;
  return explanations.given < MAX_ANSWERS
    ? { type: "explain", agent: "architect", question, meanwhile }
    : {
        type: "note",
        agent: "architect",
        key: replyKey(EXPLAIN_LIMIT_TOPIC, plan.event.comment),
        text: AT_LIMIT,
      };
}

export function answerChange(
  state: TaskState,
  question: PersonEvent,
  { answer, method }: { answer: string; method: string },
  profile: BoardProfile,
): Change {
  const text = `**About the plan, which is unchanged**\n\n${safeBlocks(answer)}`;
  const to = replyKey(EXPLAIN_TOPIC, question.comment);
  return {
    outcome: "replied",
    report: "got a reply to a question about its plan",
    writes: [post(state, text, { kind: "answer", to, by: method }, profile)],
  };
}
