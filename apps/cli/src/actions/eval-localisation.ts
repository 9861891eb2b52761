import { posix, resolve } from "node:path";
import { scoreLocalisation } from "@joan-agents/codebase";
import { InputError, type Spend } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { readBacklog } from "@joan-agents/import";
import * as z from "zod";
import type { Context } from "../context.js";
import { describeSpend } from "../output/summary.js";
import { plural, table } from "../output/text.js";
import { CaseRepositories } from "../wiring/case-repositories.js";
import { type Case, chooseLocator, type Located, type Locator } from "../wiring/locator.js";
import { loadProjectOrDefaults } from "../wiring/project.js";

const labelsSchema = z.object({
  repo: z.string().min(1),
  commit: z
    .union([z.string().trim(), z.int().transform(String)])
    .nullish()
    .transform((id) => id || undefined),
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
  const project = await loadProjectOrDefaults(context);
  const repositories = new CaseRepositories(resolve(context.cwd, flags.repos), {
    history: project.config.codebase.history,
    warn: context.out.warn,
  });
  try {
    const cases = await readCases(context, file, repositories);
    await evaluate(context, cases, repositories, await chooseLocator(context, project));
  } finally {
    await repositories.close();
  }
}

async function evaluate(
  context: Context,
  cases: Case[],
  repositories: CaseRepositories,
  locator: Locator,
): Promise<void> {
  const { out, signal } = context;
  const results: (Case & Located)[] = [];
  let stopped: string | undefined;
  let unreachable = 0;
  for (const each of cases) {
    out.progress(`Case ${results.length + 1} of ${cases.length}`);
    try {
      signal.throwIfAborted();
      const codebase = await repositories.open(each);
      const paths = await codebase.listFiles();
      if (!each.files.some((path) => paths.includes(path))) unreachable++;
      results.push({ ...each, ...(await locator.locate(each, codebase)) });
    } catch (error) {
      // What has been paid for is still reported.
      if (results.length === 0) throw error;
      stopped = messageOf(error);
      out.warn(`Stopped after ${results.length} of ${plural(cases.length, "case")}: ${stopped}`);
      context.exitCode = 1;
      break;
    }
  }
  if (unreachable > 0) out.warn(`In ${plural(unreachable, "case")}, none of the files is in the repository.`);

  const { method } = locator;
  const spend = await locator.spend();
  const ranked = results.map(({ id, ranked, failure }) => ({ id, ranked, failure }));
  out.result({ method, ...scoreLocalisation(results), spend, stopped, cases: ranked }, () =>
    describe(results, method, spend),
  );
}

/** Checks every case first, so that a wrong folder or commit is found before any paid model call. */
async function readCases(
  { cwd, out }: Context,
  file: string,
  repositories: CaseRepositories,
): Promise<Case[]> {
  const { tasks, warnings } = await readBacklog(resolve(cwd, file), { keep: ["repo", "commit", "files"] });
  for (const warning of warnings) out.warn(warning);
  if (tasks.length === 0) throw new InputError(`${file} holds no case.`);

  const cases: Case[] = [];
  for (const { id, title, description, line, fields } of tasks) {
    const labels = labelsSchema.safeParse(fields).data;
    if (!labels) {
      throw new InputError(
        `${file}: Line ${line}: a case needs "repo", a folder under --repos, and "files", the paths that were changed. A "commit" is text.`,
      );
    }
    await repositories.check(labels).catch((cause: unknown) => {
      throw new InputError(`${file}: Line ${line}: ${messageOf(cause)}`, { cause });
    });
    cases.push({ id, title, description, ...labels });
  }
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
