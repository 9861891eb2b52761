// An approved split is announced, its tasks are created, and a last comment lists them. The first comment commits to
// it, so that nothing said later can leave half of the tasks beside a new proposal.
import type { TaskLink } from "../contracts/board.js";
import { safeLine, safeTitle } from "../markdown/safe.js";
import type { Footer } from "../thread/footer.js";
import { type BoardProfile, type Change, post, type Write } from "./change.js";
import { paragraphs } from "./comments.js";
import { creationOrder, partDescription, partMark } from "./parts.js";
import { tagsOff } from "./placement.js";
import type { TaskState } from "./state.js";
import type { Split } from "./step.js";

/** The tasks of a split that exist, by position. One that is known only from a comment has no `id`. */
export type CreatedTasks = ReadonlyMap<number, { key: string; id?: string }>;

/**
 * All the writes that a split still needs. A task that does not exist yet has a placeholder for its key, so the writes
 * after a `create-task` are only a preview, and are composed again once that task exists.
 */
export function splitChange(
  state: TaskState,
  { parts, approver }: Split,
  created: CreatedTasks,
  profile: BoardProfile,
): Change {
  const { task, split, workflow, thread } = state;
  const word = split?.event.splitWord ?? "";
  const doc = thread.reading.fingerprintOf(split?.event.text ?? "");
  const keyOf = (position: number): string => created.get(position)?.key ?? `(part ${position})`;
  const comment = (text: string, fields: Pick<Footer, "split" | "part" | "doc">): Write =>
    post(state, text, { kind: "split", ...fields }, profile);
  const order = creationOrder(parts);

  function writesOfPart(position: number): Write[] {
    const part = parts[position - 1];
    if (!part) return [];
    const blockers = [...new Set(part.dependsOn)].map(keyOf);
    const mark = partMark(word, position, profile.hidesHtmlComments);
    const create: Write = {
      type: "create-task",
      title: part.title,
      description: partDescription(part, { parent: task.key, blockers, mark }),
      column: workflow.columns.todo,
      tags: workflow.onlyTag ? [workflow.onlyTag] : [],
      priority: task.priority,
      idempotencyKey: `${word}-${position}`,
    };
    // Without a search, a part that gets closed could not be found again, so a comment records it. The final list
    // records the last part.
    const needsRecord = !profile.canSearch && position !== order.at(-1) && !split?.created.has(position);
    const record = comment(`Part ${position} is ${safeLine(keyOf(position))}.`, {
      split: "created",
      part: position,
    });
    return [...(created.has(position) ? [] : [create]), ...(needsRecord ? [record] : [])];
  }

  const links = parts.flatMap(({ dependsOn }, index): Write[] => {
    const id = profile.canLink && created.get(index + 1)?.id;
    const blockers = dependsOn.flatMap((other) => created.get(other)?.id ?? []);
    const all: TaskLink[] = [
      { kind: "parent", taskId: task.id },
      ...blockers.map((taskId): TaskLink => ({ kind: "blocker", taskId })),
    ];
    return id ? all.map((link) => ({ type: "link-task", id, link })) : [];
  });
  const start = approver && `Split approved by ${safeLine(approver.name)}. Creating ${parts.length} tasks.`;
  const list = paragraphs(
    "This task was split into:",
    parts.map(({ title }, index) => `${index + 1}. ${safeTitle(`${keyOf(index + 1)}: ${title}`)}`).join("\n"),
    "The agents now work on those tasks, and leave this one alone. Close it when they are done.",
  );
  return {
    outcome: "replied",
    report:
      created.size < parts.length
        ? `is split into ${parts.length} tasks`
        : `was split into ${parts.map((_, index) => keyOf(index + 1)).join(", ")}`,
    writes: [
      ...(start ? [comment(start, { split: "started", doc })] : []),
      ...tagsOff(state, ["clarificationAnswered", "needsClarification"]),
      ...order.flatMap(writesOfPart),
      ...links,
      comment(list, { split: "done" }),
    ],
  };
}
