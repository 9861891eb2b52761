import { posix, resolve } from "node:path";
import { type Codebase, openCodebase, scoreLocalisation } from "@joan-agents/codebase";
import { InputError, messageOf, type Spend } from "@joan-agents/core";
import { readBacklog } from "@joan-agents/core/backlog";
import * as z from "zod";
import type { Context } from "../context.js";
import { describeSpend } from "../output/summary.js";
import { plural, table } from "../output/text.js";
import { type Case, chooseLocator, type Located } from "../wiring/locator.js";
import { loadProjectOrDefaults } from "../wiring/project.js";

const labelsSchema = z.object({
  repo: z.string().min(1),
  // A spreadsheet has the list in one cell.
  files: z
    .union([z.array(z.string()), z.string().transform((cell) => cell.split(/[,;\n]/))])
    .transform((paths) => paths.map((path) => path.trim().replaceAll("\\", "/")).filter(Boolean))
    .transform((paths) => paths.map((path) => posix.normalize(path)))
    .refine((paths) => paths.length > 0),
});

export async function evalLocalisation(
  context: Context,
  file: string,
  flags: { repos: string },
): Promise<void> {
  const { out } = context;
  const cases = await readCases(context, file, resolve(context.cwd, flags.repos));
  const locator = await chooseLocator(context, await loadProjectOrDefaults(context));

  const results: (Case & Located)[] = [];
  let stopped: string | undefined;
  for (const each of cases) {
    out.progress(`Case ${results.length + 1} of ${cases.length}`);
    try {
      results.push({ ...each, ...(await locator.locate(each)) });
    } catch (error) {
      // What has been paid for is still reported.
      if (results.length === 0) throw error;
      stopped = messageOf(error);
      out.warn(`Stopped after ${results.length} of ${plural(cases.length, "case")}: ${stopped}`);
      context.exitCode = 1;
      break;
    }
  }

  const { method } = locator;
  const spend = await locator.spend();
  const ranked = results.map(({ id, ranked, failure }) => ({ id, ranked, failure }));
  out.result({ method, ...scoreLocalisation(results), spend, stopped, cases: ranked }, () =>
    describe(results, method, spend),
  );
}

/** Opens every repository first, so that a wrong folder is found before a model is paid. */
async function readCases({ cwd, out }: Context, file: string, repos: string): Promise<Case[]> {
  const { tasks, warnings } = await readBacklog(resolve(cwd, file), { keep: ["repo", "files"] });
  for (const warning of warnings) out.warn(warning);
  if (tasks.length === 0) throw new InputError(`${file} holds no case.`);

  const opened = new Map<string, { codebase: Codebase; paths: Set<string> }>();
  const cases: Case[] = [];
  let unreachable = 0;
  for (const { id, title, description, line, fields } of tasks) {
    const labels = labelsSchema.safeParse(fields).data;
    if (!labels) {
      throw new InputError(
        `${file}: Line ${line}: a case needs "repo", a folder under --repos, and "files", the paths that were changed.`,
      );
    }
    let repository = opened.get(labels.repo);
    if (!repository) {
      const codebase = await openCodebase({ root: resolve(repos, labels.repo), cacheDirectory: false }).catch(
        (cause) => {
          throw new InputError(
            `${file}: Line ${line}: ${repos} has no folder "${labels.repo}". Check --repos.`,
            { cause },
          );
        },
      );
      repository = { codebase, paths: new Set(await codebase.listFiles()) };
      opened.set(labels.repo, repository);
    }
    const { codebase, paths } = repository;
    if (!labels.files.some((path) => paths.has(path))) unreachable++;
    cases.push({ id, title, description, ...labels, codebase });
  }
  if (unreachable > 0) out.warn(`In ${plural(unreachable, "case")}, none of the files is in the repository.`);
  return cases;
}

function describe(results: (Case & Located)[], method: string, spend: Spend | undefined): string {
  const row = (name: string, some: typeof results): string[] => {
    const { count, top1, top5, top10, mrr } = scoreLocalisation(some);
    return [
      name,
      String(count),
      ...[top1, top5, top10].map((share) => `${(share * 100).toFixed(1)}%`),
      mrr.toFixed(2),
    ];
  };
  const repos = [...new Set(results.map(({ repo }) => repo))].sort();
  const failures = results.filter(({ failure }) => failure !== undefined);
  return [
    `Cases with a changed file among the first ones named, by ${method}:`,
    "",
    ...table([
      ["Repository", "Cases", "Top 1", "Top 5", "Top 10", "MRR"],
      ...repos.map((name) =>
        row(
          name,
          results.filter(({ repo }) => repo === name),
        ),
      ),
      ...(repos.length > 1 ? [row("All", results)] : []),
    ]),
    ...failures.map(({ id, failure }) => `${id} failed, and counts as a miss: ${failure}`),
    ...(spend ? ["", `Cost: ${describeSpend(spend)}`] : []),
  ].join("\n");
}
