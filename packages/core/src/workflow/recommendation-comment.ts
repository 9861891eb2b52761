// The comment that recommends, and how it is read back. A split's parts are kept nowhere else.
import type { AskedQuestion, Part, Question, Recommendation } from "../contracts/verdict.js";
import { safeBlocks, safeLine, safeTitle, writeBlocks, writeInline } from "../markdown/safe.js";
import { type Node, textOf } from "../markdown/tree.js";
import { questionList } from "../questions/list.js";
import { APPROVE_SPLIT } from "../thread/commands.js";
import type { VerdictEvent } from "../thread/events.js";
import { OPENINGS } from "../thread/openings.js";
import { paragraphs } from "./comments.js";

const TO_SPLIT = "To create these parts as tasks";
const TO_CLOSE = "If you agree, close this task: the agents never do. If not, say why in a comment.";

const WORDING: Record<Recommendation["kind"], { headline: string; question: string; ending: string }> = {
  duplicate: {
    headline: "This looks like a duplicate.",
    question: "What does this task need that the other does not cover?",
    ending: TO_CLOSE,
  },
  done: {
    headline: "This looks already done.",
    question: "What is still missing or wrong, and in which version?",
    ending: TO_CLOSE,
  },
  "no-work": {
    headline: "There seems to be nothing to build.",
    question: "What should change?",
    ending: TO_CLOSE,
  },
  split: {
    headline: "This looks too big for one task.",
    question: "What should be divided differently?",
    ending: `${TO_SPLIT}, comment \`${APPROVE_SPLIT}\`. To change them, or to keep this as one task, say so in a comment.`,
  },
};

const BEFORE_QUESTIONS = "If that is wrong, please clarify:";
const TASKS_LABEL = "See:";
const PART = /^Part (\d{1,3}): *(.*)/s;
const DEPENDENCIES = /^Comes after parts? /;

/** What is asked when a recommendation comes with no question. */
export const defaultQuestion = ({ kind }: Recommendation): Question => ({ text: WORDING[kind].question });

/** An agent's text can open no quote, so a quoted description cannot pass for another part. */
function partSection({ title, description, dependsOn }: Part, index: number): string {
  return paragraphs(
    `**Part ${index + 1}:** ${safeTitle(title)}`,
    safeBlocks(description).replace(/^/gm, "> "),
    dependsOn.length > 0 && `Comes after ${dependsOn.length > 1 ? "parts" : "part"} ${dependsOn.join(", ")}.`,
  );
}

export function recommendationComment(
  { kind, reason, tasks, parts }: Recommendation,
  questions: AskedQuestion[],
): string {
  const { headline, ending } = WORDING[kind];
  return paragraphs(
    `## ${OPENINGS.questions}`,
    `**${headline}** ${safeLine(reason)}`,
    tasks.length > 0 && `**${TASKS_LABEL}** ${safeLine(tasks.join(", "))}`,
    ...parts.map(partSection),
    BEFORE_QUESTIONS,
    questionList(questions),
    ending,
  );
}

/** For the line that reports a task. */
export function describeRecommendation(
  recommendation: Recommendation | null | undefined,
): string | undefined {
  if (!recommendation) return undefined;
  const { kind, tasks } = recommendation;
  return WORDING[kind].headline + (tasks.length > 0 ? ` See ${safeLine(tasks.join(", "))}.` : "");
}

const lineOf = (block: Node): string => (block.type === "paragraph" ? textOf(block).trim() : "");

/** People may have deleted a part, so a dependency goes by the number shown. One on a part that is gone is dropped. */
function readParts(blocks: Node[]): Part[] {
  const sections: { number: string; title: string; body: Node[]; after: string[] }[] = [];
  for (const block of blocks) {
    const line = lineOf(block);
    if (line === BEFORE_QUESTIONS || line.startsWith(TO_SPLIT)) break;
    const [, number, title = ""] = PART.exec(line) ?? [];
    if (number) sections.push({ number, title: title.replace(/\s+/g, " "), body: [], after: [] });
    else if (DEPENDENCIES.test(line)) sections.at(-1)?.after.push(...(line.match(/\d+/g) ?? []));
    else sections.at(-1)?.body.push(block);
  }
  const positionOf = (shown: string): number => sections.findIndex(({ number }) => number === shown) + 1;
  return sections.map(({ title, body, after }) => ({
    title,
    description: writeBlocks(body),
    dependsOn: after.map(positionOf).filter(Boolean),
  }));
}

/** What a comment recommends, as it reads now. */
export function readRecommendation({ recommends: kind, blocks }: VerdictEvent): Recommendation | undefined {
  if (!kind) return undefined;
  const lead = blocks.find(({ type }) => type === "paragraph")?.children ?? [];
  const cited = blocks.map(lineOf).find((line) => line.startsWith(TASKS_LABEL));
  return {
    kind,
    reason: writeInline(lead[0]?.type === "strong" ? lead.slice(1) : lead),
    tasks: cited?.slice(TASKS_LABEL.length).trim().split(/,\s+/) ?? [],
    parts: kind === "split" ? readParts(blocks) : [],
  };
}
