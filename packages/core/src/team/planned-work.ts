import type { LastCheck, PlannedWork } from "../contracts/team.js";
import { parsePlan } from "../plan/parse.js";
import type { PlanDocument } from "../plan/schema.js";
import { readParent } from "../related/references.js";
import { counts } from "../thread/events.js";
import { OPENINGS } from "../thread/openings.js";
import { readBranchLine, readPlanComment } from "../workflow/comments.js";
import type { TaskState } from "../workflow/state.js";

export const filesOf = ({ subtasks }: Pick<PlanDocument, "subtasks">): string[] => [
  ...new Set(subtasks.flatMap(({ files }) => files.map(({ path }) => path))),
];

function lastCheckOf({ check }: TaskState): LastCheck | undefined {
  if (!check) return undefined;
  const { text, commit, comment } = check;
  return { ok: !text.startsWith(OPENINGS.failedCheck), ...(commit && { commit }), at: comment.createdAt };
}

function namesParent({ task, thread }: TaskState): boolean {
  const texts = [task.title, task.description, ...thread.events.filter(counts).map(({ text }) => text)];
  return texts.some((text) => readParent(text, task) !== undefined);
}

/** Reads the plan itself if that is at hand, and otherwise the comment that summarises it. */
export function plannedWorkOf(state: TaskState): PlannedWork | undefined {
  if (!state.plan || state.split?.done) return undefined;
  const { event, handOver } = state.plan;
  const offer = event.offer();
  const plan = offer && parsePlan(offer.blocks).plan;
  return {
    files: filesOf(plan ?? { subtasks: readPlanComment(event.blocks) ?? [] }),
    branch: plan?.branch ?? readBranchLine(event.text),
    commit: plan?.commit,
    isWhole: event.isInThread || state.attachment !== undefined,
    isHandedOver: state.has("planned") && (handOver !== undefined || event.isFromJoan),
    namesParent: namesParent(state),
    check: lastCheckOf(state),
  };
}
