import type { VNode } from "preact";
import type { TaskSummary } from "../api.js";
import { PriorityMark } from "../components/labels.js";
import { LongList } from "../components/long-list.js";
import { Ago } from "../components/time.js";
import { taskLink } from "../hooks/use-route.js";
import { titleOf, WAITING } from "../states.js";

export function Row({ task }: { task: TaskSummary }): VNode {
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

/** Empty groups are hidden during a search, where they would push the matches down and wrongly say that nothing waits. */
export function Waiting({ tasks, isSearch }: { tasks: TaskSummary[]; isSearch: boolean }): VNode {
  return (
    <div class="waiting">
      {WAITING.map(({ title, includes, tone, empty }) => {
        const group = tasks.filter(includes);
        if (group.length === 0 && (isSearch || !empty)) return null;
        return (
          <section key={title} class="panel group" aria-label={title} data-tone={tone}>
            <h2>
              {title}{" "}
              <span class={group.length > 0 ? "count toned" : "count"}>
                {group.length.toLocaleString("en")}
              </span>
            </h2>
            {group.length === 0 && <p class="empty">{empty}</p>}
            <LongList name={title} items={group} first={4} class="rows">
              {(task) => <Row task={task} />}
            </LongList>
          </section>
        );
      })}
    </div>
  );
}
