import type { RankedFile } from "@joan-agents/codebase";
import { isChore } from "@joan-agents/core/internal";
import { isOrder } from "./nature.js";
import { code, oneLine } from "./text.js";

const VERB =
  /\s(?:is|are|has|have|can|cannot|does|do|will|gets?|sees?|shows|returns|includes|contains|appears|opens|sends|receives|stays|keeps|takes|no longer)\s/;
const OBLIGATION = /\s(?:should|must|shall)(?:n.t)?\s/;
/** First words that are capitalised only because they come first. */
const ORDINARY_OPENING =
  /^(?:The|An?|Each|Every|All|No|Nothing|Only|If|When|After|On|There|It|[A-Z][a-z]+(?:ed|ing|[^aiosu]s))\s/;

/** A goal that opens with a quotation gets no second pair of marks. */
const quoted = (goal: string): string => (goal.startsWith("“") ? goal : `“${goal.replace(/[.。]$/, "")}”.`);

/** A goal as it reads after "that". `undefined` unless it is one plain statement. */
function clauseOf(goal: string): string | undefined {
  const verb = goal.search(VERB);
  const isPlain = !isOrder(goal) && !OBLIGATION.test(goal) && !/[.?!] |: (?![a-z])|^(?:I|We|As) /.test(goal);
  if (verb < 0 || !isPlain || /\b(?:that|which|who|where)\b|: /.test(goal.slice(0, verb))) return undefined;
  return ORDINARY_OPENING.test(goal) ? goal.charAt(0).toLowerCase() + goal.slice(1) : goal;
}

/** The text of a DEV sub-task. */
export function toBuild(goal: string, isFix: boolean): string {
  if (isOrder(goal) || isChore(goal) || OBLIGATION.test(goal)) return goal;
  if (isFix) return `Fix: ${goal}`;
  const clause = clauseOf(goal);
  return clause ? `Make sure that ${clause}` : `Implement ${quoted(goal)}`;
}

/** The text of a TEST sub-task. */
export function toTest(goal: string): string {
  const clause = clauseOf(goal);
  return clause ? `Test that ${clause}` : `Add tests for ${quoted(goal)}`;
}

/** Where to start, said only of a definition that the goal itself names. */
export function startingPoint(goal: string, file: RankedFile | undefined): string {
  const words = new Set(goal.match(/[\w$]+/g));
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  // "Cart total" names `cartTotal`.
  const isNamed = (name: string): boolean =>
    words.has(name) || (/^[a-z]+[A-Z_]/.test(name) && letters(goal).includes(letters(name)));
  const symbol = file?.named && file.symbols.find((each) => isNamed(each.split(".").at(-1) ?? ""));
  return symbol ? ` Start at ${code(oneLine(symbol, 100))}.` : "";
}

export const withoutStartingPoint = (text: string): string => text.replace(/ Start at `[^`]{1,100}`\.$/, "");

/** A sub-task's text without the words that were put around its goal. */
export function goalOf(text: string): string {
  return withoutStartingPoint(text).replace(
    /^(?:Fix:|Implement|Make sure that|Test that|Add tests for) /,
    "",
  );
}
