import { CodebaseError, type Commit, type History } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";
import { clip, estimateTokens } from "@joan-agents/llm";
import { structuredPatch } from "diff";
import * as z from "zod";
import { commitLine, firstLines } from "./listing.js";
import { defineTool, type Toolbox } from "./tool.js";

const MAX_COMMITS = 20;
/** Diffing is quadratic in the lines that differ. */
const MAX_CHANGED_LINES = 2000;
/** With less room than this, no further file's diff is begun. */
const MIN_DIFF_TOKENS = 150;

function listCommits(commits: readonly Commit[], maxTokens: number): string[] {
  const shown = firstLines(commits.slice(0, MAX_COMMITS).map(commitLine), maxTokens);
  return shown.length < commits.length ? [...shown, "[Older commits were left out.]"] : shown;
}

async function diffOf(history: History, id: string, path: string): Promise<string> {
  try {
    const { before, after } = await history.change(id, path);
    // Each version is masked whole, since a hunk may hold the middle of a private key without its header.
    const patch = structuredPatch(path, path, maskSecrets(before ?? ""), maskSecrets(after ?? ""), "", "", {
      context: 3,
      maxEditLength: MAX_CHANGED_LINES,
    });
    if (!patch) return `${path}: over ${MAX_CHANGED_LINES} lines changed.`;
    const action = before === undefined ? "created" : after === undefined ? "deleted" : "changed";
    const hunks = patch.hunks.flatMap(({ oldStart, newStart, lines }) => [
      `@@ -${oldStart} +${newStart} @@`,
      ...lines,
    ]);
    return [`${path}: ${action}`, ...hunks].join("\n");
  } catch (error) {
    if (error instanceof CodebaseError) return `${path}: ${error.message}`;
    throw error;
  }
}

/** The tools that read past commits. */
export function historyTools(history: History): Toolbox {
  const limit = MAX_COMMITS + 1;
  return {
    git_log: defineTool({
      description: "the newest commits that changed a file or folder. Use it to learn why code is as it is.",
      args: z.object({
        path: z.string().nullish(),
      }),
      async run({ path }, { maxTokens, signal }) {
        const commits = await history.log({ path: path ?? undefined, limit, signal });
        return listCommits(commits, maxTokens).join("\n") || "No commit has changed that.";
      },
    }),
    git_search: defineTool({
      description:
        "commits whose message holds some plain text, and those of the last 2,000 that added or removed it in a " +
        "file. Use it to see whether the work was done, or tried and reverted.",
      args: z.object({
        text: z.string().min(1),
        path: z.string().nullish(),
      }),
      async run({ text, path }, { maxTokens, signal }) {
        const scope = { path: path ?? undefined, limit, signal };
        const list = (commits: Commit[]): string => listCommits(commits, maxTokens / 2).join("\n") || "None.";
        const inMessages = list(await history.log({ ...scope, message: text }));
        const inChanges = await history.log({ ...scope, change: text }).then(list, (error: unknown) => {
          if (error instanceof CodebaseError) return `Not searched. ${error.message} Try a narrower path.`;
          throw error;
        });
        return `Commits whose message holds it:\n${inMessages}\n\nCommits that added or removed it:\n${inChanges}`;
      },
    }),
    git_show: defineTool({
      description: "one commit's whole message and its diff.",
      args: z.object({
        commit: z.string().trim(),
        path: z.string().nullish().describe("only this one of its files."),
      }),
      async run({ commit, path }, { maxTokens, signal }) {
        const { id, date, message, files, moreFiles } = await history.commit(commit);
        const parts = [`${id} ${date}\n${clip(maskSecrets(message), maxTokens / 4)}`];
        const waiting = path ? [path] : [...files];
        for (let left = maxTokens * 0.65; left >= MIN_DIFF_TOKENS && waiting[0] !== undefined; ) {
          signal?.throwIfAborted();
          // One long file, such as a lock file, must not crowd out the rest.
          const share = Math.max(MIN_DIFF_TOKENS, left / Math.min(waiting.length, 3));
          const diff = clip(await diffOf(history, id, waiting[0]), share);
          waiting.shift();
          parts.push(diff);
          left -= estimateTokens(diff);
        }
        if (!path && moreFiles) waiting.push("and more");
        if (waiting.length > 0)
          parts.push(`[Left out, and shown if you give the path: ${waiting.join(", ")}]`);
        return parts.join("\n\n");
      },
    }),
  };
}
