import { listedCriteria } from "../markdown/sections.js";
import { carryAmendments } from "../plan/amendments.js";
import { numberCriteria } from "../plan/criteria.js";
import { withoutBlock } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import type { Criterion } from "../plan/schema.js";
import { readReadyComment } from "./comments.js";
import type { TaskState } from "./state.js";

/** What a plan must deliver, and may take for granted. */
interface Understanding {
  criteria: Criterion[];
  assumptions: string[];
}

/** The Ready comment's criteria, unless there is none or the description has since listed its own. */
export function agreedCriteria({ ready, task }: Pick<TaskState, "ready" | "task">): Understanding {
  const { criteria, assumptions } = readReadyComment(ready?.blocks ?? []);
  // A verdict by Joan's prompt-based agents has no method, and does not say which description it read.
  const isCurrent = ready?.method !== undefined && !ready.basis.textChanged();
  const listed = isCurrent ? [] : listedCriteria(withoutBlock(task.description));
  // Any that the numbering leaves out stay in the description, which the planner reads.
  return { criteria: numberCriteria(listed.length > 0 ? listed : criteria), assumptions };
}

/** The agreed criteria, as earlier revisions have amended them. */
export function currentCriteria(state: TaskState): Understanding {
  const { criteria, assumptions } = agreedCriteria(state);
  const offer = state.plan?.event.offer();
  const amended = offer && parsePlan(offer.blocks).plan?.amended;
  return { criteria: amended ? carryAmendments(criteria, amended) : criteria, assumptions };
}
