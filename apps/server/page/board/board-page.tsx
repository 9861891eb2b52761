import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { BoardSummary, TaskSummary } from "../api.js";
import { PageHeading } from "../components/heading.js";
import { Placeholder } from "../components/placeholders.js";
import { taskLink } from "../hooks/use-route.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { Columns } from "./columns.js";
import { search } from "./search.js";
import { useSavedPosition } from "./use-saved-position.js";
import { Row, Waiting } from "./waiting.js";

interface Props {
  board: BoardSummary;
  tasks: TaskSummary[];
  query: string;
  onSearch(text: string): void;
  onAdd(): void;
}

export function BoardPage({ board, tasks, query, onSearch, onAdd }: Props): VNode {
  const searchBox = useRef<HTMLInputElement>(null);
  useShortcut("/", () => searchBox.current?.focus());
  useSavedPosition();
  const { found, exact } = useMemo(() => search(tasks, query), [tasks, query]);
  const target = exact ?? (query.trim() && found.length === 1 ? found[0] : undefined);

  function openOnEnter({ key, isComposing }: KeyboardEvent): void {
    if (key === "Enter" && !isComposing && target) location.assign(taskLink(target.id));
  }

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
            value={query}
            onInput={(event) => onSearch(event.currentTarget.value)}
            onKeyDown={openOnEnter}
          />
          <kbd>/</kbd>
        </label>
      </div>
      {found.length === 0 ? (
        <p class="empty panel" role="status">
          No task matches “{query}”.
        </p>
      ) : (
        <>
          {exact && (
            <section class="panel exact" aria-label="Exact match" data-tone="review">
              <Row task={exact} />
              <span class="hint">Enter opens it</span>
            </section>
          )}
          <Waiting tasks={found} isSearch={query.trim() !== ""} />
          <Columns names={names} tasks={found} />
        </>
      )}
    </>
  );
}
