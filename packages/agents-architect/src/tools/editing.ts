import { defineTool, type Toolbox } from "@joan-agents/agent-loop";
import { CodebaseError, type PreparedEdit } from "@joan-agents/codebase";
import { maskSecrets } from "@joan-agents/core/internal";
import { createTwoFilesPatch } from "diff";
import * as z from "zod";

/** A change to one file that has not been made yet. */
export interface ProposedEdit {
  path: string;
  /** A unified diff. Added lines are exact; in the others, secrets are masked. */
  diff: string;
}

/** Decides whether an edit is made. */
export type ConfirmEdit = (edit: ProposedEdit) => boolean | Promise<boolean>;

/** Diffing is quadratic in the lines that differ, and nobody reviews more than this. */
const MAX_CHANGED_LINES = 5000;

/** The tools that change files. Nothing is written unless `confirm` agrees to its diff. */
export function editingTools(confirm: ConfirmEdit): Toolbox {
  async function confirmAndApply(edit: PreparedEdit, signal?: AbortSignal): Promise<string> {
    const { path, before, after } = edit;
    if (before === after) return `${path} already reads that way.`;
    if (!(await confirm({ path, diff: diffOf(edit) }))) {
      throw new Error(`The edit was not confirmed, so ${path} is as it was. Do not propose it again.`);
    }
    signal?.throwIfAborted();
    await edit.apply();
    return `${before === undefined ? "Created" : "Changed"} ${path}.`;
  }

  const path = z.string().min(1);
  return {
    write_file: defineTool({
      description:
        "creates a file, or replaces all of one. Never replace a file that you have not read in full.",
      args: z.object({ path, content: z.string().describe("The whole file") }),
      writes: true,
      async run({ path, content }, { codebase, signal }) {
        const edit = await codebase.prepareEdit({ kind: "overwrite", path, text: content });
        // The model has seen a mask in place of the secret, and would write that back.
        if (edit.before && maskSecrets(edit.before) !== edit.before) {
          throw new CodebaseError("conflict", `${path} holds a secret that would be lost. Use update_file.`);
        }
        return confirmAndApply(edit, signal);
      },
    }),
    update_file: defineTool({
      description:
        "replaces one passage. Read the file first, and copy `oldText` exactly, without line numbers and with " +
        "enough round it to occur only once. Use `\\n` for line ends: the file keeps its own.",
      args: z.object({
        path,
        oldText: z.string().min(1).describe("A passage that occurs exactly once, without line numbers"),
        newText: z.string(),
      }),
      writes: true,
      async run(args, { codebase, signal }) {
        return confirmAndApply(await codebase.prepareEdit({ kind: "replace", ...args }), signal);
      },
    }),
  };
}

function diffOf({ path, before, after }: PreparedEdit): string {
  const from = before === undefined ? "/dev/null" : `a/${path}`;
  const patch = createTwoFilesPatch(from, `b/${path}`, before ?? "", after, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (patch === undefined) {
    throw new CodebaseError(
      "invalid",
      `The edit changes over ${MAX_CHANGED_LINES} lines. Make smaller ones.`,
    );
  }
  return patch
    .slice(patch.indexOf("--- "))
    .split("\n")
    .map((line) => (line.startsWith("+") ? line : line.slice(0, 1) + maskSecrets(line.slice(1))))
    .join("\n");
}
