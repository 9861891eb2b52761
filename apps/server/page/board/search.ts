import type { TaskSummary } from "../api.js";

/** Letters whose stroke or ligature Unicode does not count as an accent. */
const PLAIN: Record<string, string> = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[øłđıßæœ]/g, (letter) => PLAIN[letter] ?? letter);
}

const bareKey = (text: string): string => fold(text).trim().replace(/^#/, "");

/** The tasks that hold every word, whatever its case and accents. A task whose key equals the query comes first. */
export function search(tasks: TaskSummary[], query: string): { found: TaskSummary[]; exact?: TaskSummary } {
  if (!query.trim()) return { found: tasks };
  const [words, wantedKey] = [fold(query).split(/\s+/), bareKey(query)];
  const exact = tasks.find(({ key }) => bareKey(key) === wantedKey);
  const others = tasks.filter((task) => {
    const text = fold(`${task.key} ${task.title} ${task.tags.join(" ")}`);
    return task !== exact && words.every((word) => text.includes(word));
  });
  return { found: exact ? [exact, ...others] : others, exact };
}
