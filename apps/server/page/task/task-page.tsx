import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type BoardSummary, type TaskDetail, type TaskSummary, taskPath } from "../api.js";
import { Files, type Place } from "../components/file-link.js";
import { PageHeading } from "../components/heading.js";
import { PriorityMark, StateBadge } from "../components/labels.js";
import { Markdown, OutsideLink } from "../components/markdown.js";
import { ErrorNote, Failure, Loading, Placeholder } from "../components/placeholders.js";
import { useClearErrorsOn } from "../hooks/use-action.js";
import { useLive } from "../hooks/use-live.js";
import { BOARD_LINK, taskLink } from "../hooks/use-route.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { PlanPanel } from "../plan/plan-panel.js";
import { SourcePanel } from "../plan/source-panel.js";
import { type Group, groupOf, titleOf, WAITING } from "../states.js";
import { Attachments } from "./attachments.js";
import { Commands } from "./commands.js";
import { NextStep } from "./next-step.js";
import { SplitPanel } from "./recommendation.js";
import { Related } from "./related.js";
import { useScreen } from "./screen.js";
import { Thread } from "./thread.js";

interface Props {
  id: string;
  board: BoardSummary;
  /** In the order in which the board lists them. */
  tasks: TaskSummary[];
}

/** Links to the next task of the group that this one was in when it was opened, so that a reviewer can go from plan to plan. */
function NextWaiting({ task, tasks }: { task: TaskDetail; tasks: TaskSummary[] }): VNode | null {
  const firstGroup = useRef<Group>(undefined);
  firstGroup.current ??= groupOf(task);
  const group = firstGroup.current ?? WAITING.find(({ includes }) => tasks.some(includes));
  const at = tasks.findIndex(({ id }) => id === task.id);
  const next = group && [...tasks.slice(at + 1), ...tasks.slice(0, Math.max(at, 0))].find(group.includes);
  return next ? <a href={taskLink(next.id)}>Next waiting: {next.key} →</a> : null;
}

export function TaskPage({ id, board, tasks }: Props): VNode {
  const { data: task, error } = useLive<TaskDetail>(taskPath(id));
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const [place, setPlace] = useState<Place>();
  useShortcut("Escape", () => (place ? setPlace(undefined) : location.assign(BOARD_LINK)));
  const title = task ? `${task.key} ${titleOf(task)}` : id;
  useEffect(() => {
    document.title = `${title} · ${board.name}`;
  }, [title, board.name]);

  if (!task && error?.status === 404) {
    return (
      <Placeholder title="There is no such task">
        <p>It may have been deleted, or the link may be for another board.</p>
        <a class="button" href={BOARD_LINK}>
          Back to the board
        </a>
      </Placeholder>
    );
  }
  if (!task)
    return error ? <Failure title="The task could not be read" error={error} /> : <Loading what="the task" />;

  // What depends on other tasks and on git comes with the board's list.
  const { build, conflicts } = tasks.find((row) => row.id === task.id && row.state === task.state) ?? {};
  return (
    <>
      <nav class="crumbs" aria-label="Tasks">
        <a href={BOARD_LINK}>← Board</a>
        <NextWaiting task={task} tasks={tasks} />
      </nav>
      {/* The header already says when the whole server is out of reach. */}
      <ErrorNote error={error?.status === 0 ? undefined : error} />
      <TaskBody task={{ ...task, build, conflicts }} board={board} place={place} onOpen={setPlace} />
    </>
  );
}

interface BodyProps {
  task: TaskDetail;
  board: BoardSummary;
  /** The file that is open beside the plan. */
  place: Place | undefined;
  onOpen(place: Place | undefined): void;
}

function TaskBody({ task, board, place, onOpen }: BodyProps): VNode {
  const screen = useScreen(task);
  const { plan, proposal, seen, cited, attachments } = screen;
  useClearErrorsOn(`${task.id} ${task.state} ${seen.plan} ${seen.asked} ${task.build?.progress.ticked}`);
  const files = useMemo(() => ({ cited, open: onOpen }), [cited, onOpen]);
  const parts = task.splitInto ? [] : (proposal.shown?.parts ?? []);
  const awaitsApproval = task.state === "needs-review" || parts.length > 0;

  return (
    <Files.Provider value={files}>
      <div class="page-top task-top">
        <div>
          <PageHeading>{titleOf(task)}</PageHeading>
          <p class="meta">
            <span class="key">{task.key}</span>
            <StateBadge task={task} />
            <span>{task.closed ? "Closed" : `in ${task.column}`}</span>
            <PriorityMark priority={task.priority} />
            {task.tags.map((tag) => (
              <span key={tag} class="tag">
                {tag}
              </span>
            ))}
            {task.url && <OutsideLink href={task.url}>Open in the tracker</OutsideLink>}
          </p>
        </div>
        <Commands screen={screen} board={board} />
      </div>
      <div
        class="task-layout"
        data-plan={Boolean(plan.shown)}
        data-source={Boolean(place)}
        data-approval={awaitsApproval}
      >
        <div class="task-subject">
          {parts.length > 0 && <SplitPanel parts={parts} />}
          {plan.shown && <PlanPanel screen={screen} plan={plan.shown} />}
        </div>
        <div class="task-side">
          {place && (
            <SourcePanel key={place.path} screen={screen} place={place} onClose={() => onOpen(undefined)} />
          )}
          <NextStep screen={screen} board={board} />
        </div>
        <div class="task-main">
          <section class="panel padded" aria-label="Description">
            <h2>Description</h2>
            {task.description.trim() ? (
              <Markdown text={task.shownDescription} />
            ) : (
              <p class="hint">No description.</p>
            )}
            <Attachments screen={screen} />
            {attachments.error?.status ? (
              <p class="hint">The attachments could not be listed. {attachments.error.message}</p>
            ) : null}
          </section>
          <Related {...screen.related} />
          <Thread screen={screen} />
        </div>
      </div>
    </Files.Provider>
  );
}
