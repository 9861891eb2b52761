import type { Check } from "../bench.js";
import { demand } from "../check.js";

export const taskPaging: Check = {
  name: "paging of tasks",
  async run({ options, add, list, columns }) {
    const ids: string[] = [];
    while (ids.length < (options.pageSize ?? 100) + 5)
      ids.push((await add({ title: `Task ${ids.length + 1}` })).id);
    const listed = new Set((await list({ columns: [columns.todo] })).map(({ id }) => id));
    const found = ids.filter((id) => listed.has(id)).length;
    demand(
      found === ids.length,
      `listTasks gave ${found} of ${ids.length} new tasks.`,
      "Follow every page, even after one whose tasks were all filtered out.",
    );
  },
};
