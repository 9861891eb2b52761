import type { Context } from "../../context.js";
import { handleOf } from "../../output/names.js";
import { style } from "../../output/style.js";
import { table } from "../../output/text.js";
import { withClient } from "../../wiring/client.js";

export async function list(context: Context, filter: { column?: string; tag?: string }): Promise<void> {
  const { tasks, config } = await withClient(context, async (client, { config }) => ({
    config,
    tasks: await client.list(filter),
  }));
  const rows = tasks.map(({ id, key, title, column, tags }) => ({ id, key, title, column, tags }));
  context.out.result(rows, () => {
    if (rows.length === 0) {
      const isFiltered = filter.column !== undefined || filter.tag !== undefined;
      context.out.notice(
        isFiltered ? "No task matches." : "No tasks. Add some with `task add` or `task import`.",
      );
      return "";
    }
    const [header = "", ...lines] = table([
      ["ID", "COLUMN", "TAGS", "TITLE"],
      ...rows.map((task) => [handleOf(task, config), task.column, task.tags.join(", "), task.title]),
    ]);
    return [style.dim(header), ...lines].join("\n");
  });
}
