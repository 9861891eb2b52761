import type { FoundTask, TaskLookup, TaskRecord } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import { clip, estimateTokens, fairShare } from "@joan-agents/llm";
import * as z from "zod";
import { firstLines } from "./listing.js";
import { defineTool, type Toolbox } from "./tool.js";

/** A text that is cut shorter than this says too little. */
const MIN_SECTION_TOKENS = 100;

function stateOf({ closed, column, tags }: Pick<FoundTask, "closed" | "column" | "tags">): string {
  return closed ? "closed" : ["open", column, ...tags].join(", ");
}

/** Each long text is shortened by itself, so that a long description or plan cannot push out the comments. */
function printTask(record: TaskRecord, maxTokens: number): string {
  const { task, thread, criteria, plan } = record;
  const comments = thread.flatMap(({ kind, author, trusted, text }) => {
    if (kind === "person") return `${author}${trusted ? "" : " (outside the team)"} commented:\n${text}`;
    // These repeat the criteria and the plan, in words that revisions may have outdated.
    return kind === "ready" || kind === "plan" ? [] : `An agent commented (${kind}):\n${text}`;
  });
  const sections = [
    `${task.key}: ${task.title}\nState: ${stateOf(record)}`,
    task.description,
    ...comments,
    criteria.length > 0 && `Criteria:\n${criteria.map(({ text }) => `- ${text}`).join("\n")}`,
    plan && `Plan:\n${plan}`,
  ].flatMap((section) => (section ? maskSecrets(section) : []));
  const share = fairShare(sections.map(estimateTokens), maxTokens - sections.length);
  return sections.map((section) => clip(section, Math.max(MIN_SECTION_TOKENS, share))).join("\n\n");
}

/** The tools that look up the board's other tasks. */
export function taskTools(lookup: TaskLookup): Toolbox {
  return {
    search_tasks: defineTool({
      description: "other tasks, open or closed, that have any of a few words in their text or comments.",
      args: z.object({ query: z.string().trim().min(1) }),
      async run({ query }, { maxTokens }) {
        const found = await lookup.search(query);
        const lines = found.map((task) => `${task.key} (${stateOf(task)}): ${task.title}\n  ${task.excerpt}`);
        return firstLines(lines, maxTokens).join("\n") || "No task was found.";
      },
    }),
    read_task: defineTool({
      description: "another task's description, comments, agreed criteria and plan.",
      args: z.object({ key: z.union([z.string().trim().min(1), z.int()]) }),
      async run({ key }, { maxTokens }) {
        const record = await lookup.read(String(key));
        if (!record) throw new Error(`There is no task ${key}, or it is hidden from you.`);
        return printTask(record, maxTokens);
      },
    }),
  };
}
