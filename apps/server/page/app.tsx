import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BoardSummary, TaskSummary } from "./api.js";
import { BoardPage } from "./board/board-page.js";
import { Header } from "./components/header.js";
import { Failure, Loading } from "./components/placeholders.js";
import { TokenForm } from "./components/token-form.js";
import { useLive } from "./hooks/use-live.js";
import { useRoute } from "./hooks/use-route.js";
import { useShortcut } from "./hooks/use-shortcut.js";
import { waitingOf } from "./states.js";
import { NewTaskDialog } from "./task/new-task-dialog.js";
import { TaskPage } from "./task/task-page.js";

export function App(): VNode {
  const taskId = useRoute();
  const board = useLive<BoardSummary>("board");
  const tasks = useLive<TaskSummary[]>("tasks");
  const [adding, setAdding] = useState(false);
  const [search, setSearch] = useState("");
  const add = (): void => setAdding(true);
  useShortcut("n", add);

  const waiting = waitingOf(tasks.data ?? []);
  useEffect(() => {
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ""}${board.data?.name ?? "Board"} · joan-agents`;
  }, [waiting.length, board.data?.name]);

  if (tasks.error?.status === 401) return <TokenForm />;

  function content(): VNode {
    if (!board.data || !tasks.data) {
      const error = tasks.error ?? board.error;
      return error ? (
        <Failure title="The board could not be read" error={error} />
      ) : (
        <Loading what="the board" />
      );
    }
    if (taskId === undefined) {
      return (
        <BoardPage board={board.data} tasks={tasks.data} search={search} onSearch={setSearch} onAdd={add} />
      );
    }
    const next = waiting[waiting.findIndex(({ id }) => id === taskId) + 1];
    return <TaskPage key={taskId} id={taskId} columns={board.data.columns} next={next} />;
  }

  return (
    <>
      <Header board={board.data} live={tasks} onAdd={add} />
      <main>{content()}</main>
      {adding && <NewTaskDialog onClose={() => setAdding(false)} />}
    </>
  );
}
