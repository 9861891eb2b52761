import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { type Codebase, openCodebase, type RankedFile, type RankQuery } from "@joan-agents/codebase";
import type { Context } from "../context.js";
import { style } from "../output/style.js";
import { openCheckout } from "../wiring/codebase.js";

// Core and the config's schema take as long to load as a ranking takes, so they are imported only when needed.

const MAX_TITLE_LENGTH = 200;

export async function locate(
  context: Context,
  text: string,
  flags: { root?: string; top: number },
): Promise<void> {
  const task = (text === "-" ? await readAll(context.stdin) : text).trim();
  if (task === "") {
    const { InputError } = await import("@joan-agents/core");
    throw new InputError('Describe the task, as in: joan-agents locate "Totals ignore discounts".');
  }

  const codebase = await chooseCodebase(context, flags.root);
  context.out.progress("Reading the repository");
  const files = await codebase.rank(splitTitle(task), { top: flags.top });
  context.out.result(files, () => files.map(describe).join("\n"));
  if (files.length === 0) context.out.notice(`No file in ${codebase.root} shares a word with that text.`);
}

/** The first line counts as the title, or its first sentence if the line is long. */
function splitTitle(text: string): RankQuery {
  const start = text.slice(0, MAX_TITLE_LENGTH);
  const ends = [
    start.indexOf("\n"),
    text === start ? text.length : start.indexOf(". "),
    start.lastIndexOf(" "),
  ];
  const end = ends.find((at) => at > 0) ?? start.length;
  return { title: text.slice(0, end), description: text.slice(end) };
}

function describe({ path, score, symbols, reasons }: RankedFile): string {
  const where = symbols.length > 0 ? `  ${style.cyan(symbols.join(", "))}` : "";
  return `${score.toFixed(1).padStart(5)}  ${style.bold(path)}${where}\n       ${style.dim(reasons.join("; "))}`;
}

function hasConfigAbove(folder: string): boolean {
  return (
    existsSync(join(folder, ".joan-agents.json")) ||
    (dirname(folder) !== folder && hasConfigAbove(dirname(folder)))
  );
}

/** Uses the config that covers the folder, if there is one, because it can exclude files. */
async function chooseCodebase(context: Context, rootFlag: string | undefined): Promise<Codebase> {
  const root = resolve(context.cwd, rootFlag ?? ".");
  const isConfigured = context.flags.config !== undefined || hasConfigAbove(root);
  const project = isConfigured && (await (await import("../wiring/project.js")).findProject(context, root));
  const { warn } = context.out;
  if (!project) return openCodebase({ root, warn });

  const { codebase } = project.config;
  const below = relative(resolve(project.directory, codebase.root), root).split(sep).join("/");
  if (rootFlag === undefined || below === "") return openCheckout(context, project);

  const isInside = below.split("/")[0] !== ".." && !isAbsolute(below);
  const rebased = (pattern: string): string =>
    pattern.replace(/^\.?\//, "").startsWith(`${below}/`)
      ? pattern.slice(pattern.indexOf(below) + below.length)
      : pattern;
  return openCodebase({
    root,
    warn,
    history: codebase.history,
    exclude: isInside ? codebase.exclude.map(rebased) : codebase.exclude,
  });
}
