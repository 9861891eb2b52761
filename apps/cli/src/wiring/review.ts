import { basename } from "node:path";
import { businessAnalyst, type LooseTask, type Reviews, reviewTasks } from "@joan-agents/agents-ba";
import type { Context } from "../context.js";
import { plural } from "../output/text.js";
import { createAnalyst } from "./agents.js";
import { openProjectCodebase } from "./codebase.js";
import { configuredModel } from "./models.js";
import { loadProjectOrDefaults, type Project } from "./project.js";
import { openProjectJournal } from "./runner.js";

/** Hides the file of tasks from the analyst. It would rank above all code, and its labels would reveal the answers. */
function withFileExcluded(file: string, project: Project): Project {
  const { codebase } = project.config;
  const exclude = [...(codebase.exclude ?? []), basename(file).replace(/[\\*?[\]!#]/g, "\\$&")];
  return { ...project, config: { ...project.config, codebase: { ...codebase, exclude } } };
}

/** Judges tasks with the configured analyst. Without a config it never calls a paid model, even if a key is set. */
export async function reviewWithConfig<T extends LooseTask>(
  context: Context,
  file: string,
  tasks: T[],
): Promise<Reviews<T> & { method: string }> {
  const project = await loadProjectOrDefaults(context);
  const model = project.configPath === undefined ? undefined : await configuredModel(context, project, "ba");
  const analyst = model
    ? await createAnalyst(context, project, await openProjectCodebase(withFileExcluded(file, project)))
    : businessAnalyst();
  if (model) context.out.notice(`Judging ${plural(tasks.length, "task")} with ${analyst.method}.`);
  if (model && !model.price) {
    context.out.warn(
      `${model.id} has no price, so the budget counts its tokens. To count dollars, set llm.prices.`,
    );
  }

  const result = await reviewTasks(tasks, {
    analyst,
    budget: project.config.budget,
    ledger: model ? openProjectJournal(project) : undefined,
    concurrency: project.config.settings.concurrency,
    signal: context.signal,
    warn: context.out.warn,
    onProgress(done) {
      if (model || done % 100 === 0) context.out.progress(`Judged ${done} of ${tasks.length}`);
    },
  });
  if (result.reviews.some(({ verdict }) => !verdict)) context.exitCode = 1;
  return { ...result, method: analyst.method };
}
