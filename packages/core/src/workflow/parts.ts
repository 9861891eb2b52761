// The parts of a split: what makes them sound, and the tasks that they become.
import { MAX_PARTS, type Part } from "../contracts/verdict.js";
import { digest } from "../thread/fingerprint.js";
import type { Entry } from "../thread/thread.js";

/** Positions, from 1, with each part after those that it depends on. Parts on a cycle are left out. */
export function creationOrder(parts: Part[]): number[] {
  const order: number[] = [];
  for (;;) {
    const next = parts.findIndex(
      ({ dependsOn }, index) =>
        !order.includes(index + 1) && dependsOn.every((other) => order.includes(other)),
    );
    if (next < 0) return order;
    order.push(next + 1);
  }
}

/** What is wrong with a split, as sentences that say what to mend. */
export function findPartFaults(parts: Part[]): string[] {
  if (parts.length < 2 || parts.length > MAX_PARTS) {
    return [`A split needs 2 to ${MAX_PARTS} parts, and this has ${parts.length}.`];
  }
  const titles = parts.map(({ title }) => title.trim().toLowerCase());
  const faults = parts.flatMap(({ title, dependsOn }, index) => [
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
  const hasCycle = faults.length === 0 && creationOrder(parts).length < parts.length;
  return hasCycle ? ["The parts' dependencies form a cycle."] : faults;
}

/** A word that all parts of this proposal bear and no other task does, so that a search finds them. */
export const splitWord = ({ footer }: Entry): string => `s${digest("split", footer?.id)}`;

/** The last line is how a part is known again after an interruption, whatever its title has become. */
export function partDescription(
  { description }: Part,
  place: { word: string; position: number; parent: string; blockers: string[] },
): string {
  return [
    `Part of ${place.parent}`,
    ...place.blockers.map((key) => `Blocked by ${key}`),
    description,
    `joan-agents · split ${place.word} · part ${place.position}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The position of the part that a description is of. */
export function readPosition(description: string, word: string): number | undefined {
  const [, position] = new RegExp(`${word} · part (\\d+)`).exec(description) ?? [];
  return position === undefined ? undefined : Number(position);
}

/** A description without the line that marks a part, which is no requirement. */
export const withoutPartMark = (description: string): string =>
  description.replace(/\n{0,2}^joan-agents · split \w+ · part \d+$/m, "");
