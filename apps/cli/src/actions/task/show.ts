import { type CommentView, InputError, type TaskView, type WorkflowClient } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { BUILD_NAMES, describeBuild, describeConflicts } from "../../output/build-status.js";
import { AGENT_NAMES, STATE_NAMES } from "../../output/names.js";
import { style } from "../../output/style.js";
import { indent, oneLine } from "../../output/text.js";
import { withRepositoryClient } from "../../wiring/client.js";

export async function requireTask(
  client: WorkflowClient,
  id: string,
  options?: { overview: boolean },
): Promise<TaskView> {
  const view = await client.show(id, options);
  if (!view) throw new InputError(`There is no task ${id}. \`joan-agents task list\` shows the ids.`);
  return view;
}

// Text is indented under its heading, so that a comment cannot pose as another.
const section = (heading: string, text: string): string =>
  `${style.bold(heading)}\n${indent(text.trimEnd())}`;

function describeComment({ author, agent, createdAt, text }: CommentView): string {
  const who = agent ? `${AGENT_NAMES[agent]} (joan-agents)` : oneLine(author.name);
  return section(`${who}, ${createdAt.slice(0, 16).replace("T", " ")}`, text);
}

function describeState({ task, state, problem, remedy, recommended, splitInto }: TaskView): string {
  if (task.closed) return "Closed.";
  if (splitInto) return oneLine(`Split into ${splitInto.join(", ")}.`);
  const command = recommended === "split" ? "approve-split" : "close";
  const advice =
    recommended &&
    `Recommended: ${recommended}. Agree with \`task ${command}\`, or answer with \`task comment\`.`;
  return [`${STATE_NAMES[state]}.`, problem, remedy, state === "needs-answer" && advice]
    .filter(Boolean)
    .join(" ");
}

function describe(view: TaskView, attachments: string[]): string {
  const { task, comments, plan, people, build, conflicts } = view;
  const place = [task.column, ...task.tags, task.priority === "none" ? "" : `${task.priority} priority`];
  const head = [
    style.bold(oneLine(`${task.key} ${task.title}`)),
    oneLine(place.filter(Boolean).join(" · ")),
    style.cyan(describeState(view)),
    people && oneLine(`${build ? "Assigned to" : "Waits for"} ${people.join(", ")}.`),
    build && oneLine(`${BUILD_NAMES[build.state]}: ${describeBuild(build).join("; ")}.`),
    ...describeConflicts(conflicts).map((text) => style.yellow(oneLine(`Its plan ${text}.`))),
    task.url && style.dim(task.url),
    attachments.length > 0 && oneLine(`Attached: ${attachments.join(", ")}`),
  ];
  return [
    head.filter(Boolean).join("\n"),
    indent(view.shownDescription.trimEnd()),
    ...comments.map(describeComment),
    plan && section(`Plan, revision ${plan.number}`, plan.markdown),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function show(context: Context, id: string): Promise<void> {
  const { view, attachments } = await withRepositoryClient(context, async (client, _project, board) => {
    const view = await requireTask(client, id, { overview: true });
    // A tracker shows its attachments on its own pages.
    const files = board.storesFiles ? await board.listAttachments?.(view.task, view.comments) : undefined;
    return { view, attachments: files?.map(({ name }) => name) };
  });
  const { task, state, since, plan, recommendation, splitInto, people = [], conflicts = [], build } = view;
  const comments = view.comments.map(({ id, author, kind, agent, createdAt, body }) => ({
    id,
    author: author.name,
    kind,
    agent,
    createdAt,
    body,
  }));
  const data = {
    ...task,
    state,
    since,
    comments,
    attachments,
    plan: plan?.markdown ?? null,
    revision: plan?.revision ?? null,
    recommendation,
    splitInto,
    people,
    conflicts,
    build,
  };
  context.out.result(data, () => describe(view, attachments ?? []));
}
