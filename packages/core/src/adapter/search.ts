import type { TaskSearch } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";

/**
 * For `searchTasks` on a tracker that finds only the tasks that contain every word. Calls `find` for each of the first
 * `maxWords`, and puts first the tasks that contain the most of them.
 */
export async function searchByWord(
  { words, limit }: TaskSearch,
  maxWords: number,
  find: (word: string) => Promise<Task[]>,
): Promise<Task[]> {
  const found = new Map<string, { task: Task; hits: number }>();
  for (const word of words.slice(0, maxWords)) {
    for (const task of await find(word))
      found.set(task.id, { task, hits: (found.get(task.id)?.hits ?? 0) + 1 });
  }
  return [...found.values()]
    .sort((a, b) => b.hits - a.hits)
    .slice(0, limit)
    .map(({ task }) => task);
}
