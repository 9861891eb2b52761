import type * as z from "zod";

type Path = PropertyKey[];
type Container = Record<PropertyKey, unknown>;

/** Replaces an empty text that can be neither null nor left out. */
const NOTHING_GIVEN = "(none given)";
/** Each edit costs a validation. A reply that needs more is better written again. */
const MAX_EDITS = 100;

/** Brings a reply within the bounds of `schema`. Gives `undefined` if anything else is wrong with it. */
export function trimToBounds<T>(schema: z.ZodType<T>, reply: unknown): { value: T } | undefined {
  const root = { reply: structuredClone(reply) };
  const get = (path: Path): unknown =>
    path.reduce<unknown>((at, key) => (at as Container | null)?.[key], root);
  const set = (path: Path, value: unknown): void => {
    (get(path.slice(0, -1)) as Container)[path.at(-1) ?? ""] = value;
  };
  const nextIssue = (): { issue: z.core.$ZodIssue; path: Path } | undefined => {
    const issue = schema.safeParse(root.reply).error?.issues[0];
    return issue && { issue, path: ["reply", ...issue.path] };
  };

  /** Tries null, then drops the list item that holds the text, and only then puts words in its place. */
  function leaveOut(path: Path): void {
    set(path, null);
    const isAt = (other: Path): boolean => ["reply", ...other].join() === path.join();
    if (!schema.safeParse(root.reply).error?.issues.some((issue) => isAt(issue.path))) return;
    const depth = path.findLastIndex((key) => typeof key === "number");
    if (depth < 0) set(path, NOTHING_GIVEN);
    else (get(path.slice(0, depth)) as unknown[]).splice(Number(path[depth]), 1);
  }

  for (let edits = 0; edits < MAX_EDITS; edits++) {
    const found = nextIssue();
    if (!found) return { value: schema.parse(root.reply) };
    const { issue, path } = found;
    const value = get(path);
    if (issue.code === "too_small" && typeof value === "string" && value.trim() === "") {
      leaveOut(path);
      continue;
    }
    const bounded = withinBound(issue, value);
    if (bounded === undefined) return undefined;
    set(path, bounded);
  }
  return undefined;
}

function withinBound(issue: z.core.$ZodIssue, value: unknown): unknown {
  if (issue.code === "too_small" && typeof value === "number") return Number(issue.minimum);
  if (issue.code !== "too_big") return undefined;
  const maximum = Number(issue.maximum);
  if (typeof value === "string") return `${value.slice(0, maximum - 1).replace(/\p{Surrogate}$/u, "")}…`;
  if (Array.isArray(value)) return value.slice(0, maximum);
  return typeof value === "number" ? maximum : undefined;
}
