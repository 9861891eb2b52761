// A task's column and tag follow from its newest milestone.
import type { Milestone } from "../thread/events.js";
import type { Write } from "./change.js";
import { type ColumnNames, sameName, type TagNames } from "./options.js";
import type { TaskState } from "./state.js";

type Tag = keyof TagNames;

const PLACES: Record<Milestone["type"], { column?: keyof ColumnNames; tag: Tag; replaces: Tag[] }> = {
  invalid: { tag: "invalid", replaces: ["clarificationAnswered", "ready", "needsClarification"] },
  questions: {
    column: "analyse",
    tag: "needsClarification",
    replaces: ["clarificationAnswered", "ready", "invalid"],
  },
  ready: {
    column: "analyse",
    tag: "ready",
    replaces: ["planned", "clarificationAnswered", "needsClarification", "invalid"],
  },
  plan: {
    column: "analyse",
    tag: "planPendingApproval",
    replaces: ["planned", "planApproved", "needsClarification", "ready", "planRejected"],
  },
  closing: {
    column: "development",
    tag: "planned",
    replaces: ["needsClarification", "ready", "planRejected", "planPendingApproval"],
  },
};

/** Goes by the names that the task has, since a board can have both `Ready` and `ready`. */
export function tagsOff({ task, workflow }: TaskState, tags: Tag[]): Write[] {
  const names = tags.flatMap((tag) => task.tags.filter((name) => sameName(name, workflow.tags[tag])));
  return [...new Set(names)].map((tag) => ({ type: "remove-tag", tag }));
}

export function tagOn({ has, workflow }: TaskState, tag: Tag): Write[] {
  return has(tag) ? [] : [{ type: "add-tag", tag: workflow.tags[tag] }];
}

/**
 * The writes that a task still lacks to stand where a milestone puts it, leaving the tags in `except` alone. Tags come
 * off before one goes on, as Joan requires. A task enters Development last and leaves it first, so that nobody starts
 * on one that is not ready for them.
 */
export function place(state: TaskState, milestone: Milestone["type"], except: Tag[] = []): Write[] {
  const { column, tag, replaces } = PLACES[milestone];
  const mustMove = column && (state.column !== column || state.task.otherColumns?.length);
  const move: Write[] = mustMove ? [{ type: "move", column: state.workflow.columns[column] }] : [];
  const tags = [
    ...tagsOff(
      state,
      replaces.filter((each) => !except.includes(each)),
    ),
    ...tagOn(state, tag),
  ];
  return column === "development" ? [...tags, ...move] : [...move, ...tags];
}
