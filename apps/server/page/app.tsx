import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type BoardSummary, refresh, type TaskSummary } from "./api.js";
import { BoardPage } from "./board/board-page.js";
import { Header } from "./components/header.js";
import { Failure, Loading } from "./components/placeholders.js";
import { TokenForm } from "./components/token-form.js";
import { useLive } from "./hooks/use-live.js";
import { REPORT_LINK, taskIdIn, useRoute } from "./hooks/use-route.js";
import { useShortcut } from "./hooks/use-shortcut.js";
import { ReportPage } from "./report/report-page.js";
import { byUrgency, groupOf } from "./states.js";
import { onOtherTab } from "./storage.js";
import { NewTaskDialog } from "./task/new-task-dialog.js";
import { TaskPage } from "./task/task-page.js";
import { TOKEN_KEY } from "./token.js";

export function App(): VNode {
  const link = useRoute();
  const taskId = taskIdIn(link);
  const board = useLive<BoardSummary>("board");
  const list = useLive<TaskSummary[]>("tasks");
  const tasks = useMemo(() => list.data?.toSorted(byUrgency), [list.data]);
  const [adding, setAdding] = useState(false);
  const [query, setQuery] = useState("");
  const add = (): void => setAdding(true);
  useShortcut("n", add);
  // After a restart, the new link opens in another tab, and its token lets this one carry on.
  useEffect(() => onOtherTab(TOKEN_KEY, refresh), []);

  const waiting = tasks?.filter(groupOf).length;
  const boardTitle = `${waiting ? `(${waiting}) ` : ""}${board.data?.name ?? "Board"} · joan-agents`;
  useEffect(() => {
    if (taskId === undefined) document.title = boardTitle;
  }, [taskId, boardTitle]);

  if (list.error?.status === 401) return <TokenForm />;

  function content(): VNode {
    if (!board.data || !tasks) {
      const error = list.error ?? board.error;
      return error ? (
        <Failure title="The board could not be read" error={error} />
      ) : (
        <Loading what="the board" />
      );
    }
    if (link === REPORT_LINK) return <ReportPage tasks={tasks} />;
    if (taskId === undefined)
      return <BoardPage board={board.data} tasks={tasks} query={query} onSearch={setQuery} onAdd={add} />;
    return <TaskPage key={taskId} id={taskId} board={board.data} tasks={tasks} />;
  }

  return (
    <>
      <Header board={board.data} live={list} onAdd={add} />
      <main>{content()}</main>
      {adding && (
        <NewTaskDialog canAttach={board.data?.can.attach ?? false} onClose={() => setAdding(false)} />
      )}
    </>
  );
}
