import type { RelatedTask } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { style } from "../../output/style.js";
import { oneLine } from "../../output/text.js";
import { withClient } from "../../wiring/client.js";

function describe({ relation, key, title, closed, column, tags, criteria }: RelatedTask): string {
  const state = closed ? "closed" : [column, ...tags].join(" · ");
  const head = `${relation.padEnd(10)}${style.bold(oneLine(`${key} ${title}`))}  ${style.dim(oneLine(state))}`;
  return [head, ...criteria.map((text) => `${" ".repeat(10)}- ${oneLine(text)}`)].join("\n");
}

export async function related(context: Context, id: string): Promise<void> {
  await withClient(context, async (client, { config }) => {
    const tasks = await client.related(id);
    const none =
      config.workflow.relatedTasks === false
        ? "workflow.relatedTasks is false, so the agents are shown no other task."
        : "No task is linked to this one, mentioned in it or like it.";
    context.out.result(tasks, () => tasks.map(describe).join("\n") || none);
  });
}
