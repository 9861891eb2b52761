import type { VNode } from "preact";
import type { TaskSummary } from "../api.js";
import { PriorityMark, StateBadge, Ticks } from "../components/labels.js";
import { LongList } from "../components/long-list.js";
import { taskLink } from "../hooks/use-route.js";
import { titleOf } from "../states.js";

function Card({ task }: { task: TaskSummary }): VNode {
  return (
    <a class="card" href={taskLink(task.id)}>
      <span class="task-title" dir="auto">
        {titleOf(task)}
      </span>
      <span class="meta">
        <span class="key">{task.key}</span>
        <PriorityMark priority={task.priority} />
        <Ticks task={task} />
        {task.state !== "outside" && <StateBadge task={task} />}
      </span>
    </a>
  );
}

export function Columns({ names, tasks }: { names: string[]; tasks: TaskSummary[] }): VNode {
  // A column that is newer than the list of names still shows its tasks.
  const all = [...new Set([...names, ...tasks.map(({ column }) => column)])];
  return (
    <>
      <h2 class="section-title">Board</h2>
      <div class="columns">
        {all.map((name) => {
          const cards = tasks.filter(({ column }) => column === name);
          return (
            <section key={name} class="column" aria-label={name}>
              <h3>
                {name} <span class="count">{cards.length.toLocaleString("en")}</span>
              </h3>
              {cards.length === 0 && <p class="empty">No tasks.</p>}
              <LongList name={`column ${name}`} items={cards} first={20} class="cards">
                {(task) => <Card task={task} />}
              </LongList>
            </section>
          );
        })}
      </div>
    </>
  );
}
