// The parts of a split: what makes them valid, and the tasks that they become.
import { MAX_PARTS, type Part } from "../contracts/verdict.js";
import { inDependencyOrder } from "../dependency-order.js";

/** Positions, from 1, with each part after those that it depends on. */
export function creationOrder(parts: Part[], onCycle?: () => void): number[] {
  const positions = parts.map((_, index) => index + 1);
  return inDependencyOrder(positions, (position) => parts[position - 1]?.dependsOn ?? [], onCycle);
}

/** What is wrong with a split, as sentences that say what to fix. */
export function findPartErrors(parts: Part[]): string[] {
  if (parts.length < 2 || parts.length > MAX_PARTS) {
    return [`A split needs 2 to ${MAX_PARTS} parts, and this has ${parts.length}.`];
  }
  const titles = parts.map(({ title }) => title.trim().toLowerCase());
  const errors = parts.flatMap(({ title, dependsOn }, index) => [
    ...(title.trim() ? [] : [`Part ${index + 1} has no title.`]),
    ...(titles.indexOf(titles[index] ?? "") < index
      ? [`Part ${index + 1} repeats the title of another.`]
      : []),
    ...dependsOn
      .filter((other) => other === index + 1 || !parts[other - 1])
      .map(
        (other) =>
          `Part ${index + 1} depends on ${other}, which is not another part. Positions count from 1.`,
      ),
  ]);
  if (errors.length === 0) creationOrder(parts, () => errors.push("The parts' dependencies form a cycle."));
  return [...new Set(errors)];
}

/** The last line of a part's description, by which it is found after an interruption, whatever its title has become. */
export function partMark(word: string, position: number, isHidden: boolean): string {
  const mark = `joan-agents · split ${word} · part ${position}`;
  return isHidden ? `<!-- ${mark} -->` : mark;
}

export function partDescription(
  { description }: Part,
  { parent, blockers, mark }: { parent: string; blockers: string[]; mark: string },
): string {
  return [`Part of ${parent}`, ...blockers.map((key) => `Blocked by ${key}`), description, mark]
    .filter(Boolean)
    .join("\n\n");
}

/** The position of the part that a description is of. */
export function readPosition(description: string, word: string): number | undefined {
  const [, position] = new RegExp(`${word} · part (\\d+)`).exec(description) ?? [];
  return position === undefined ? undefined : Number(position);
}

const PART_MARK = /\n{0,2}^(?:<!-- )?joan-agents · split \w+ · part \d+(?: -->)?$/m;

export const isTaskOfSplit = (description: string): boolean => PART_MARK.test(description);

/** A description without the line that marks a part, which is no requirement. */
export const withoutPartMark = (description: string): string => description.replace(PART_MARK, "");
