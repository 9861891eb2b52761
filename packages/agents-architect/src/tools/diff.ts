import { defineTool, firstLines, type Toolbox } from "@joan-agents/agent-loop";
import { type Codebase, CodebaseError } from "@joan-agents/codebase";
import type { BranchDiff, ChangedFile } from "@joan-agents/core";
import { estimateTokens } from "@joan-agents/llm";
import * as z from "zod";
import { numberedDiff } from "./numbered-diff.js";

/** With less room than this, no further file is begun. */
const MIN_PAGE_TOKENS = 200;

export const fileLine = ({ path, status, from }: ChangedFile): string =>
  `${path}: ${status}${from ? ` from ${from}` : ""}`;

/** Shows a branch's diff in pieces, and remembers what has been shown, so that nothing is left out unnoticed. */
export class DiffReader {
  readonly #rows = new Map<string, string[]>();
  /** How many rows of each file have been shown, from its start and without a gap. */
  readonly #shown = new Map<string, number>();
  /** Binary or too large. */
  readonly #unreadable = new Set<string>();

  /** Give `checkout` when the diff is of its working tree, and changes are shown with their whole definitions. */
  constructor(
    private readonly diff: BranchDiff,
    private readonly checkout?: Codebase,
  ) {}

  /** The files, other than generated ones, that have not been shown to the end. */
  unread(): ChangedFile[] {
    const isRead = (path: string): boolean =>
      (this.#shown.get(path) ?? -1) >= (this.#rows.get(path)?.length ?? 0);
    return this.diff.files.filter(({ path, kind }) => kind !== "generated" && !isRead(path));
  }

  async #rowsOf(path: string): Promise<string[]> {
    const known = this.#rows.get(path);
    if (known) return known;
    const { before, after } = await this.diff.read(path);
    // A deleted file has no outline, and nor has one that the branch itself ignores.
    const outline = await this.checkout?.outline(path).catch(() => undefined);
    const rows = numberedDiff(before, after, outline);
    this.#rows.set(path, rows);
    return rows;
  }

  /** As much of a file's diff as fits, from a row on. */
  async page(file: ChangedFile, from: number, maxTokens: number): Promise<string> {
    const { path } = file;
    const title = fileLine(file);
    try {
      const rows = await this.#rowsOf(path);
      const shown = firstLines(rows.slice(from), maxTokens - 2 * estimateTokens(title));
      const end = from + shown.length;
      const read = this.#shown.get(path) ?? 0;
      if (from <= read) this.#shown.set(path, Math.max(read, end));
      const rest =
        end < rows.length ? [`[${rows.length - end} more rows: call read_diff with from ${end}]`] : [];
      return [title, ...shown, ...rest].join("\n");
    } catch (error) {
      if (!(error instanceof CodebaseError)) throw error;
      this.#unreadable.add(path);
      return `${title}\n[Not shown. ${error.message}]`;
    }
  }

  /** The unread files in turn, each from where it was left, for as long as there is room. */
  async pages(files: ChangedFile[], maxTokens: number): Promise<string> {
    const parts: string[] = [];
    let left = maxTokens;
    for (const file of files.filter(({ path }) => !this.#unreadable.has(path))) {
      if (left < MIN_PAGE_TOKENS) break;
      const part = await this.page(file, this.#shown.get(file.path) ?? 0, left);
      parts.push(part);
      left -= estimateTokens(`${part}\n\n`);
    }
    return parts.join("\n\n");
  }

  /** The tool that reads the diff. */
  tools(): Toolbox {
    return {
      read_diff: defineTool({
        description:
          "what the branch changed in a file, with line numbers. For a folder, the files in it that you have not " +
          "seen yet, as many as fit.",
        args: z.object({
          path: z.string().describe('A changed file, or a folder. "." is the whole repository'),
          from: z
            .int()
            .min(0)
            .nullish()
            .describe("The row to go on from. To call a folder again, any number that you have not used"),
        }),
        run: async ({ path, from }, { maxTokens }) => {
          const file = this.diff.files.find((each) => each.path === path);
          if (file) return this.page(file, from ?? 0, maxTokens);
          const folder = `${path}/`.replace(/^\.?\/+/, "").replace(/\/+$/, "/");
          const inFolder = (): ChangedFile[] => this.unread().filter((each) => each.path.startsWith(folder));
          const text = await this.pages(inFolder(), maxTokens - 20);
          return text
            ? `${text}\n\n[Unread files left there: ${inFolder().length}]`
            : "No change there is unread.";
        },
      }),
    };
  }
}
