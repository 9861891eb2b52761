// Lets an agent or an MCP client look up tasks beyond those in its brief.
import type { Connection } from "../board/connection.js";
import { inspect, withAttachment } from "../board/inspect.js";
import { normalKey } from "../board/open-tasks.js";
import type { TaskLookup } from "../contracts/agent.js";
import type { RelatedTask } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { readLinked } from "../related/links.js";
import { searchBoard } from "../related/related.js";
import { maskSecrets } from "../secrets.js";
import { currentCriteria } from "../workflow/criteria.js";
import { hasOnlyTag } from "../workflow/position.js";
import { requirementsIn } from "../workflow/requirements.js";
import { buildBrief } from "./brief.js";

const MAX_FOUND = 10;
const EXCERPT_LENGTH = 200;
/** Only the start is parsed, so that a huge task cannot slow a search. */
const PARSED_LENGTH = 16_000;

function excerptOf({ description }: Task): string {
  // Masking comes first, since a secret that is cut in two is no longer recognised.
  return maskSecrets(requirementsIn(description.slice(0, PARSED_LENGTH)))
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, EXCERPT_LENGTH);
}

/**
 * `own` is the task that is being judged, which a search leaves out. The `related` tasks of its brief can be read
 * even without the `onlyTag`, because the task names them.
 */
export function taskLookup(
  connection: Connection,
  own?: { id: string; related?: RelatedTask[] },
): TaskLookup | undefined {
  const { workflow } = connection;
  if (!workflow.relatedTasks) return undefined;
  const mayShow = (task: Task): boolean =>
    !task.restricted &&
    (hasOnlyTag(task, workflow) || Boolean(own?.related?.some(({ id }) => id === task.id)));
  // Some boards cannot find a closed task by its key.
  const foundIds = new Map<string, string>();

  return {
    async search(query) {
      const found = (await searchBoard(connection, query)).filter(
        (task) => task.id !== own?.id && mayShow(task),
      );
      return found.slice(0, MAX_FOUND).map((task) => {
        const { key, title, closed, column, tags } = task;
        foundIds.set(normalKey(key), task.id);
        return { key, title, closed, column, tags, excerpt: excerptOf(task) };
      });
    },
    async read(key) {
      const found = await readLinked(connection, foundIds.get(normalKey(key)) ?? key);
      if (!found || !mayShow(found)) return undefined;
      const state = await withAttachment(connection, (await inspect(connection, found)).state);
      const { closed, column, tags } = found;
      const { criteria } = currentCriteria(state);
      const plan = state.plan?.event.offer()?.markdown;
      return { ...(await buildBrief("ba", state)), closed, column, tags, criteria, plan };
    },
  };
}
