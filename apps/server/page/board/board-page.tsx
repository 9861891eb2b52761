import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { BoardSummary, TaskSummary } from "../api.js";
import { PageHeading } from "../components/heading.js";
import { Placeholder } from "../components/placeholders.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { Columns } from "./columns.js";
import { Waiting } from "./waiting.js";

interface Props {
  board: BoardSummary;
  tasks: TaskSummary[];
  search: string;
  onSearch(text: string): void;
  onAdd(): void;
}

function matching(tasks: TaskSummary[], search: string): TaskSummary[] {
  const words = search.toLowerCase().split(/\s+/);
  return tasks.filter(({ key, title, tags }) => {
    const text = `${key} ${title} ${tags.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function BoardPage({ board, tasks, search, onSearch, onAdd }: Props): VNode {
  const searchBox = useRef<HTMLInputElement>(null);
  useShortcut("/", () => searchBox.current?.focus());

  if (tasks.length === 0) {
    return (
      <Placeholder title="No tasks yet">
        <p>
          Describe something that you want built. The analyst asks what is unclear, the architect drafts a
          plan, and you approve it.
        </p>
        <button type="button" class="button primary" onClick={onAdd}>
          Add the first task
        </button>
        {board.local && (
          <p class="hint">
            Have a backlog already? Run <code>joan-agents task import FILE</code>
          </p>
        )}
      </Placeholder>
    );
  }

  const found = matching(tasks, search);
  const names = board.columns.filter((name) => board.local || tasks.some(({ column }) => column === name));
  return (
    <>
      <div class="page-top">
        <PageHeading>Waiting for you</PageHeading>
        <label class="search">
          <input
            ref={searchBox}
            type="search"
            aria-label="Search tasks"
            aria-keyshortcuts="/"
            placeholder="Search titles, keys and tags"
            value={search}
            onInput={(event) => onSearch(event.currentTarget.value)}
          />
          <kbd>/</kbd>
        </label>
      </div>
      {found.length === 0 ? (
        <p class="empty panel" role="status">
          No task matches “{search}”.
        </p>
      ) : (
        <>
          <Waiting tasks={found} />
          <Columns names={names} tasks={found} />
        </>
      )}
    </>
  );
}
