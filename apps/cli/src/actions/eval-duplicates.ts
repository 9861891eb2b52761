import { resolve } from "node:path";
import { InputError } from "@joan-agents/core";
import { scoreDuplicates } from "@joan-agents/core/internal";
import { readBacklog } from "@joan-agents/import";
import * as z from "zod";
import type { Context } from "../context.js";
import { plural } from "../output/text.js";

const id = z.union([z.string(), z.number()]).transform(String);
const labelsSchema = z.object({
  created: z.string().optional().catch(undefined),
  duplicateOf: z.union([id.transform((ids) => ids.split(/[\s,;]+/).filter(Boolean)), z.array(id)]).nullish(),
});

export async function evalDuplicates({ cwd, out }: Context, file: string): Promise<void> {
  const { tasks, warnings } = await readBacklog(resolve(cwd, file), { keep: ["created", "duplicateOf"] });
  for (const warning of warnings) out.warn(warning);
  const labelled = tasks.map((task) => {
    const labels = labelsSchema.safeParse(task.fields).data;
    if (!labels)
      throw new InputError(`${file}: Line ${task.line}: "duplicateOf" must be an id, or a list of ids.`);
    return { ...task, createdAt: labels.created, duplicateOf: labels.duplicateOf ?? [] };
  });
  const scores = scoreDuplicates(labelled);
  const { top1, top5, top10, cases } = scores;
  if (cases.length === 0) {
    throw new InputError(
      `${file}: No row has a "duplicateOf". Give it the id of the earlier row that it repeats.`,
    );
  }
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  out.result(
    scores,
    () =>
      `For ${plural(cases.length, "duplicate")} among ${plural(tasks.length, "task")}, the earlier task was first in ` +
      `${percent(top1)}, in the top 5 in ${percent(top5)}, and in the top 10 in ${percent(top10)}.`,
  );
}
