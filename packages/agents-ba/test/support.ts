import { businessAnalyst } from "@joan-agents/agents-ba";
import type { Brief, BriefComment, Question } from "@joan-agents/core";
import { numberQuestions, questionList, verdictSchema } from "@joan-agents/core/internal";

export const freeMeter = { async authorize() {}, async record() {} };

export const briefOf = (title: string, description = "", thread: BriefComment[] = []): Brief => ({
  task: { id: "1", key: "#1", title, description },
  thread,
});

export const said = (text: string): BriefComment => ({
  kind: "person",
  author: "author",
  trusted: true,
  text,
});

export const asked = (questions: Question[], thread: BriefComment[] = []): BriefComment => ({
  kind: "questions",
  author: "agent",
  trusted: true,
  text: questionList(numberQuestions(thread, questions)),
  questions: numberQuestions(thread, questions),
});

/** The rules' verdict, checked against the contract, with every list present. */
export async function byRules(title: string, description = "", thread: BriefComment[] = []) {
  const verdict = await businessAnalyst().analyse(briefOf(title, description, thread), { meter: freeMeter });
  const lists = { questions: [] as Question[], criteria: [] as string[], assumptions: [] as string[] };
  return { ...lists, ...verdictSchema.parse(verdict) };
}

/** A task whose first questions have been posted. Each `reply` or `edit` is followed by another pass. */
export async function dialogue(title: string, firstDescription = "") {
  const thread: BriefComment[] = [];
  let description = firstDescription;
  async function pass() {
    const verdict = await byRules(title, description, thread);
    if (verdict.verdict === "unclear") thread.push(asked(verdict.questions, thread));
    return verdict;
  }
  const { questions } = await pass();
  return {
    questions,
    reply(...comments: string[]) {
      thread.push(...comments.map(said));
      return pass();
    },
    edit(text: string, ...comments: string[]) {
      description = text;
      return this.reply(...comments);
    },
  };
}
