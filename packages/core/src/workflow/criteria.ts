import { listedCriteria } from "../markdown/sections.js";
import { carryAmendments } from "../plan/amendments.js";
import { numberCriteria } from "../plan/criteria.js";
import { withoutBlock } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import type { Criterion } from "../plan/schema.js";
import { newest } from "../thread/thread.js";
import { readReadyComment } from "./comments.js";
import { postedPlan } from "./posted-plan.js";
import type { Snapshot } from "./snapshot.js";

/** What a plan must deliver, and may take for granted. */
interface Understanding {
  criteria: Criterion[];
  assumptions: string[];
}

/** The Ready comment's criteria, unless there is none or the description has since listed its own. */
export function agreedCriteria(snapshot: Snapshot): Understanding {
  const ready = newest(snapshot.thread, "ready");
  const { criteria, assumptions } = readReadyComment(ready?.blocks ?? []);
  const isCurrent = ready?.footer?.req === snapshot.requirements();
  const listed = isCurrent ? [] : listedCriteria(withoutBlock(snapshot.task.description));
  // Any that the numbering leaves out stay in the description, which the planner reads.
  return { criteria: numberCriteria(listed.length > 0 ? listed : criteria), assumptions };
}

/** The agreed criteria, as earlier revisions have amended them. */
export function currentCriteria(snapshot: Snapshot): Understanding {
  const { criteria, assumptions } = agreedCriteria(snapshot);
  const earlier = newest(snapshot.thread, "plan");
  const posted = earlier && postedPlan(snapshot, earlier);
  const amended = posted && parsePlan(posted.blocks).plan?.amended;
  return { criteria: amended ? carryAmendments(criteria, amended) : criteria, assumptions };
}
