// Which plans change the same files. Plans list checked paths, so this needs no model.
import { posix } from "node:path";
import type { Conflict, OpenPlan } from "../contracts/team.js";

/** Changelogs, READMEs, package manifests and lock files. Edits to these seldom clash, or are regenerated. */
const COMMON_NAMES = [
  /^(?:change-?log|changes|history|news|release[-_]?notes|readme)(?:\.[a-z]{2})?(?:\.(?:md|rst|txt|adoc))?$/i,
  /^(?:package\.json|go\.(?:mod|sum)|Cargo\.toml|pyproject\.toml|requirements\.txt|Gemfile|composer\.json)$/,
  /(?:\.lockb?|[-.]lock\.(?:json|yaml))$/,
];
/** A file is common too when this share of the open plans changes it, and there are enough plans to tell. */
const COMMON = { share: 0.8, minPlans: 10 };
/** For each task. It keeps the work linear in the number of plans. */
const MAX_CONFLICTS = 50;

/** The open plans, arranged by the files that they change. */
export class PlansByFile {
  readonly #plans = new Map<string, Conflict[]>();

  /** `total` counts the open plans, when only those that change certain files are given. */
  constructor(plans: readonly Conflict[], total = plans.length) {
    for (const plan of plans) {
      for (const file of plan.files) {
        if (!this.#plans.has(file)) this.#plans.set(file, []);
        this.#plans.get(file)?.push(plan);
      }
    }
    for (const [file, { length }] of this.#plans) {
      const isInMost = total >= COMMON.minPlans && length >= total * COMMON.share;
      if (isInMost || COMMON_NAMES.some((name) => name.test(posix.basename(file)))) this.#plans.delete(file);
    }
  }

  /** Whether a plan changes this file, and it is not one that nearly every change touches. */
  has(file: string): boolean {
    return this.#plans.has(file);
  }

  /** The other plans that change any of these files. Those that share the most come first. */
  conflictsOf(own: Pick<Conflict, "id" | "files">): Conflict[] {
    const conflicts = new Map<string, Conflict>();
    for (const file of own.files) {
      for (const { id, key } of this.#plans.get(file)?.slice(0, MAX_CONFLICTS + 1) ?? []) {
        if (id !== own.id) conflicts.set(id, { id, key, files: [...(conflicts.get(id)?.files ?? []), file] });
      }
    }
    return [...conflicts.values()].sort((a, b) => b.files.length - a.files.length).slice(0, MAX_CONFLICTS);
  }
}

/** More would crowd the task out of a model's prompt. */
const MAX_SHOWN = 10;

/** The plans that change any of these files, which are in order of likelihood. Each is cut down to those files. */
export function plansChanging(plans: readonly OpenPlan[], paths: readonly string[]): OpenPlan[] {
  const likeliest = ({ files }: OpenPlan): number => paths.indexOf(files[0] ?? "");
  return plans
    .map((plan) => ({ ...plan, files: [...new Set(paths)].filter((path) => plan.files.includes(path)) }))
    .filter(({ files }) => files.length > 0)
    .sort((a, b) => likeliest(a) - likeliest(b))
    .slice(0, MAX_SHOWN);
}
