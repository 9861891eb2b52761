import type { VNode } from "preact";
import type { TaskSummary } from "../api.js";
import { Ago } from "../components/ago.js";
import { PriorityMark } from "../components/labels.js";
import { LongList } from "../components/long-list.js";
import { taskLink } from "../hooks/use-route.js";
import { titleOf, WAITING } from "../states.js";

function Row({ task }: { task: TaskSummary }): VNode {
  return (
    <a class="row" href={taskLink(task.id)}>
      <span class="task-title" dir="auto">
        {titleOf(task)}
      </span>
      <span class="meta">
        <span class="key">{task.key}</span>
        <Ago time={task.since} />
        <PriorityMark priority={task.priority} />
      </span>
    </a>
  );
}

export function Waiting({ tasks }: { tasks: TaskSummary[] }): VNode {
  return (
    <div class="waiting">
      {WAITING.map(({ title, states, tone, empty }) => {
        const group = tasks.filter(({ state }) => states.includes(state));
        if (group.length === 0 && !empty) return null;
        return (
          <section key={title} class="panel group" aria-label={title} data-tone={tone}>
            <h2>
              {title}{" "}
              <span class={group.length > 0 ? "count toned" : "count"}>
                {group.length.toLocaleString("en")}
              </span>
            </h2>
            {group.length === 0 && <p class="empty">{empty}</p>}
            <LongList items={group} first={4} class="rows">
              {(task) => <Row task={task} />}
            </LongList>
          </section>
        );
      })}
    </div>
  );
}
