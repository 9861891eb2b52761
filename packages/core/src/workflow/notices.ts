// The reply that says why a command did not count, and who can give it.
import type { Author } from "../contracts/task.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { APPROVE, APPROVE_SPLIT, EXPLAIN, REVISE } from "../thread/commands.js";
import { replyKey } from "../thread/decode.js";
import { counts, type VerdictEvent } from "../thread/events.js";
import { isListed } from "../thread/people.js";
import { HOW_TO_REVISE, paragraphs } from "./comments.js";
import type { Workflow } from "./options.js";
import { isForLackOfRights, type Objection, type Proposal } from "./proposal.js";
import type { TaskState } from "./state.js";
import type { Note, Notice } from "./step.js";

const MAX_NAMES = 3;

/** Who may approve, as the subject of a sentence. The board may be public, so an e-mail address loses its domain. */
export function whoMayApprove({ approvers }: Workflow, known: readonly Author[] = []): string {
  if (approvers.length === 0) return "people with write access to this board";
  const names = approvers.map((entry) => {
    const author = known.find((each) => isListed(each, [entry]));
    return safeLine(codeSpan(author?.name ?? entry.replace(/(?<=.)@.*/, "@…")));
  });
  return `this board's approvers (${names.join(", ")})`;
}

function explanations(
  { workflow, comments }: TaskState,
  subject: "plan" | "split",
): Record<Objection, string> {
  const who = whoMayApprove(
    workflow,
    comments.map(({ author }) => author),
  );
  const rights = subject === "plan" ? "approve a plan or ask for a revision" : "approve a split";
  return {
    unclear: "That did not read as a command.",
    "not-allowed": `Only ${who} can ${rights}.`,
    "unknown-author": `Only ${who} can ${rights}, and the agents' connection to the board does not tell them who wrote a comment. Whoever runs the agents can see the fix with \`joan-agents doctor\`.`,
    "not-on-the-team": `Only members of this board's team can use \`${EXPLAIN}\`.`,
    "comment-edited":
      "The comment that approves was edited, and the board does not show that its author made the edit, so it does not count.",
    held: `Someone on the team wrote or edited a comment after the approval, so the ${subject} needs a new approval. Please read that comment first.`,
    edited: `The ${subject} was edited after it was approved, so that approval no longer counts. Please read it again.`,
    "perhaps-edited": `The ${subject} has been edited, and the board's times do not show whether the approval came before or after that. Please read it again.`,
    "summary-edited":
      "The plan comment was edited, but it only summarises the plan, so that edit will not be used. Make it in the full plan, or ask for it as a change.",
  };
}

function whatToDo({ event, handOver }: Proposal): string {
  if (handOver)
    return `The approved plan stands. To send it back, comment \`${REVISE}\` followed by the reason.`;
  return event.type === "plan"
    ? `The plan still waits. To approve it, comment \`${APPROVE}\` on its own. ${HOW_TO_REVISE}`
    : `The split still waits. To create its tasks, comment \`${APPROVE_SPLIT}\` on its own. To change them, say how in a comment without that command.`;
}

/** One notice gives all the reasons at once. */
export function noticeOf(state: TaskState, proposal: Proposal, objections: Objection[]): Notice {
  const isPlan = proposal.event.type === "plan";
  const texts = explanations(state, isPlan ? "plan" : "split");
  return {
    type: "notice",
    agent: isPlan ? "architect" : "ba",
    text: paragraphs(objections.map((objection) => texts[objection]).join(" "), whatToDo(proposal)),
    isAfterHandOver: proposal.handOver !== undefined,
  };
}

/** What the hand-over says of refused commands, when a valid approval came before they could be answered. */
export function refusalsAtHandOver(state: TaskState): string {
  const refusals = state.plan?.refusals.filter(isForLackOfRights) ?? [];
  if (refusals.length === 0) return "";
  const texts = explanations(state, "plan");
  const names = new Set(refusals.map(({ of }) => safeLine(codeSpan(of.comment.author.name))));
  const reasons = new Set(refusals.map(({ reason }) => texts[reason]));
  const who = names.size > MAX_NAMES ? `${names.size} people` : [...names].join(", ");
  return `Commands from ${who} did not count. ${[...reasons].join(" ")}`;
}

/** The one reply to approvals that are given while questions are open, when there is nothing to approve. */
export function noteOnEarlyApproval(
  { thread, split, notes, lastPost, workflow }: TaskState,
  questions: VerdictEvent,
): Note | undefined {
  const key = replyKey("early-approval", questions.comment);
  const replies = thread.events.slice(lastPost?.index).filter(counts);
  if (split || notes.has(key) || !replies.some(({ isBareApproval }) => isBareApproval)) return undefined;
  const text =
    "There is nothing to approve yet, because the questions above are still open.\n\nAnswer them in a comment, or " +
    `tag the task ${codeSpan(workflow.tags.ready)} to have it planned as it is.`;
  return { type: "note", agent: "ba", key, text };
}
