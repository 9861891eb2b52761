// A task's questions and the replies to them, as the workflow needs them.
import type { BriefComment } from "../contracts/agent.js";
import type { AskedQuestion, Question } from "../contracts/verdict.js";
import { listedCriteria } from "../markdown/sections.js";
import { renderAnswers } from "../questions/answers.js";
import { readQuestions } from "../questions/list.js";
import { numberQuestions } from "../questions/numbers.js";
import { questionState, type Reply } from "../questions/replies.js";
import { replyKey } from "../thread/decode.js";
import {
  commentKindOf,
  counts,
  isAgentPost,
  type PersonEvent,
  type ThreadEvent,
  type VerdictEvent,
} from "../thread/events.js";
import type { TaskState } from "./state.js";

/** The comments that an agent reads. */
export function toBriefComments(events: ThreadEvent[]): BriefComment[] {
  return events.flatMap((event): BriefComment | [] => {
    const { name: author, trusted } = event.comment.author;
    if (counts(event)) return { kind: "person", author, trusted, text: event.text };
    if (!isAgentPost(event) || ["part", "unknown", "newer"].includes(event.type)) return [];
    const questions = event.type === "questions" && { questions: readQuestions(event.blocks) };
    return { kind: commentKindOf(event), author, trusted, text: event.text, ...questions };
  });
}

/** The questions with their numbers. One that was asked before keeps its own. */
export const numbered = ({ thread }: TaskState, questions: Question[]): AskedQuestion[] =>
  numberQuestions(toBriefComments(thread.events), questions);

export const repliesIn = ({ thread }: TaskState): Reply[] =>
  questionState(toBriefComments(thread.events)).replies;

/** Every reply to the task's questions, whole and in safe Markdown. Empty when there is none. */
export const answersOf = (state: TaskState): string => renderAnswers(repliesIn(state));

/** The key of the one hint that a list of questions can get. */
export const hintKey = ({ comment }: VerdictEvent): string => replyKey("hint", comment);

/** Whether the rules would find nothing in these replies: they leave every question open, and list no criteria. */
export function settleNothing({ thread }: TaskState, asked: VerdictEvent, replies: PersonEvent[]): boolean {
  const { open } = questionState(toBriefComments(thread.events));
  return (
    open.length === readQuestions(asked.blocks).length &&
    replies.every(({ index, text }) => index > asked.index && listedCriteria(text).length === 0)
  );
}
