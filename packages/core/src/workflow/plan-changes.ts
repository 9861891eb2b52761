import { isDeepStrictEqual } from "node:util";
import { splitToFit } from "../markdown/fit.js";
import { codeSpan } from "../markdown/safe.js";
import { parseBlocks } from "../markdown/tree.js";
import { applyAmendments, compareCriteria } from "../plan/amendments.js";
import { itemDigests } from "../plan/differences.js";
import { parsePlan } from "../plan/parse.js";
import { planFileName, renderPlan } from "../plan/render.js";
import type { PlanDocument } from "../plan/schema.js";
import { recordBasis } from "../thread/basis.js";
import { fingerprint } from "../thread/fingerprint.js";
import { type Footer, matches, renderFooter } from "../thread/footer.js";
import {
  type BoardProfile,
  type Change,
  commentRoom,
  newFooter,
  post,
  postscriptLength,
  type Write,
} from "./change.js";
import { planComment, planPartComment, wholePlanComment } from "./comments.js";
import { agreedCriteria } from "./criteria.js";
import { hasLeftoverRejection } from "./decide-plan.js";
import { keepAttachedPlan } from "./earlier-plan.js";
import { pauseChange } from "./pause.js";
import { place, tagsOff } from "./placement.js";
import { answersOf } from "./questions.js";
import { PAUSE_REASONS } from "./reasons.js";
import { isRevising, type TaskState } from "./state.js";

const PART_HEADING_ROOM = 40;

interface PlanComment {
  text: string;
  footer: Footer;
}

const outcomeOfPlan = (state: TaskState): Change["outcome"] =>
  isRevising(state) ? "plan-revised" : "plan-created";

/** The plan comment, then the tags. */
function announce(state: TaskState, { text, footer }: PlanComment, profile: BoardProfile): Write[] {
  // Joan's approval tag may have gone on since the last read, and would have been meant for an earlier revision.
  const approvalOff: Write[] = profile.hasApprovalTag
    ? [{ type: "remove-tag", tag: state.workflow.tags.planApproved }]
    : [];
  return [post(state, text, footer, profile), ...approvalOff, ...place(state, "plan", ["planApproved"])];
}

/** The comment that summarises a plan, with the footer that lets an edit to it be noticed. */
function summaryOf(
  { task, thread }: TaskState,
  plan: PlanDocument,
  footer: Footer,
  profile: BoardProfile,
): PlanComment {
  const where = footer.parts
    ? "in the numbered comments above"
    : `attached as ${codeSpan(planFileName(task.id))}`;
  const text = planComment(plan, where, commentRoom(profile, footer) - postscriptLength(profile));
  return { text, footer: { ...footer, summary: thread.reading.fingerprintOf(text) } };
}

/** Whether the sub-tasks read back from the pieces as they were. One that was cut in two would lose its end. */
function keepSubtasksWhole(pieces: string[], { subtasks }: PlanDocument): boolean {
  return isDeepStrictEqual(parsePlan(parseBlocks(pieces.join("\n\n"))).plan?.subtasks, subtasks);
}

/** The numbered comments that the thread still lacks. */
function postPieces(state: TaskState, pieces: string[], plan: Footer, profile: BoardProfile): Write[] {
  return pieces.flatMap((piece, index) => {
    const id = fingerprint(plan.id, piece, `${index}`);
    if (state.thread.pieceIds.some((posted) => matches(posted, id))) return [];
    const footer: Footer = { ...plan, kind: "part", id, of: plan.id, part: index + 1 };
    return post(state, planPartComment(piece, index + 1, pieces.length), footer, profile);
  });
}

/** The plan with its criteria as amended, and with each difference from those that were agreed. */
function withAmendments(state: TaskState, draft: PlanDocument): PlanDocument {
  const criteria = applyAmendments(draft.criteria, draft.amendments);
  return { ...draft, criteria, amended: compareCriteria(agreedCriteria(state).criteria, criteria) };
}

/** Posts a new plan or a revision: the document first, since the comment can be made again from it. */
export function planChange(
  state: TaskState,
  draft: PlanDocument,
  method: string,
  profile: BoardProfile,
): Change {
  const markdown = renderPlan({ ...withAmendments(state, draft), answers: answersOf(state) });
  const { plan, errors } = parsePlan(parseBlocks(markdown));
  if (!plan) return pauseChange(state, "architect", PAUSE_REASONS.invalidResult(errors), profile);

  const inThread = profile.documents !== "readable";
  const whole = wholePlanComment(markdown);
  const items = itemDigests(plan);
  const basis = recordBasis(state.thread.reading);
  const room = commentRoom(profile, { ...basis, items });
  const pieces =
    inThread && whole.length + postscriptLength(profile) > room
      ? splitToFit(markdown, room - PART_HEADING_ROOM)
      : [];
  if (pieces.length > 0 && !keepSubtasksWhole(pieces, plan)) {
    const error = "A sub-task is too long for one of this board's comments.";
    return pauseChange(state, "architect", PAUSE_REASONS.invalidResult([error]), profile);
  }
  const footer = newFooter(state, {
    kind: "plan",
    ...basis,
    // The plan is hashed as it will be read back, because a cut can change how its Markdown parses.
    doc: state.thread.reading.fingerprintOf(pieces.length > 0 ? pieces.join("\n\n") : markdown),
    items,
    after: state.has("planRejected") ? "rejection" : undefined,
    parts: inThread ? pieces.length : undefined,
    by: method,
  });
  const posted = footer.parts === 0 ? { text: whole, footer } : summaryOf(state, plan, footer, profile);
  const content = `${markdown}\n\n${renderFooter(posted.footer, profile.hidesHtmlComments)}\n`;
  const attach: Write = { type: "put-document", name: planFileName(state.task.id), content };
  return {
    outcome: outcomeOfPlan(state),
    writes: [
      ...keepAttachedPlan(state),
      ...(profile.documents === "none" ? [] : [attach]),
      ...postPieces(state, pieces, footer, profile),
      ...announce(state, posted, profile),
    ],
  };
}

/** Posts the comment for a plan that was saved just before a crash. */
export function announceChange(
  state: TaskState,
  plan: PlanDocument,
  footer: Footer,
  profile: BoardProfile,
): Change {
  const writes = announce(state, summaryOf(state, plan, footer, profile), profile);
  return {
    outcome: outcomeOfPlan(state),
    writes: [...tagsOff(state, ["planApproved"]), ...writes],
  };
}

/** Puts a task back under review, after an interrupted plan or a hand-over whose approval no longer stands. */
export function finishPlan(state: TaskState): Change {
  const posted = (state.revisions.at(-1)?.number ?? 1) > 1 ? "plan-revised" : "plan-created";
  return {
    outcome: state.has("planned") ? "awaiting-approval" : posted,
    writes: place(state, "plan", hasLeftoverRejection(state) ? [] : ["planRejected"]),
  };
}
