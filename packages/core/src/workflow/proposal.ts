// The rules of approval. A plan and a split are both proposals, and no other code decides whether one is approved.
import { wasEditedAfter } from "../thread/basis.js";
import type {
  HandOverEvent,
  NoticeEvent,
  Offer,
  OfferCheck,
  PersonEvent,
  PlanEvent,
  VerdictEvent,
} from "../thread/events.js";
import { mayApprove } from "../thread/people.js";
import type { Workflow } from "./options.js";

/** Why a proposal still waits, although someone has tried to move it on. */
export type Objection =
  | "unclear"
  | "not-allowed"
  | "unknown-author"
  | "not-on-the-team"
  | "comment-edited"
  | "held"
  | "edited"
  | "perhaps-edited"
  | "summary-edited";

/** A plan or a split, with what people have said about it. */
export interface Proposal<Event extends PlanEvent | VerdictEvent = PlanEvent | VerdictEvent> {
  event: Event;
  /** Whether the text reads as it did when the agents last asked for approval. */
  isAsOffered: OfferCheck;
  /** The team's comments that its author had not read, without reactions. */
  discussion: PersonEvent[];
  /** The latest approval, unless a notice has since asked for a new one. */
  approval?: PersonEvent;
  /** Someone on the team has written or edited a comment since that approval. */
  isHeld: boolean;
  /** The latest request for changes. */
  request?: PersonEvent;
  /** The commands that did not count, and that no notice has answered yet. */
  refusals: { reason: Objection; of: PersonEvent }[];
  /** The commands that a notice has answered. */
  answered: PersonEvent[];
  notices: NoticeEvent[];
  /** The comment that closed the review, and the approval that led to it. A tag approves without a comment. */
  handOver?: { event: HandOverEvent; approval: PersonEvent | undefined };
}

/** How many notices one proposal can get. Strangers, and mail programs that answer every notice, must not cause a flood. */
const MAX_NOTICES = { outsider: 5, team: 15 };

export function newProposal<Event extends PlanEvent | VerdictEvent>(event: Event): Proposal<Event> {
  const { isAsOffered } = event;
  return { event, isAsOffered, discussion: [], isHeld: false, refusals: [], answered: [], notices: [] };
}

/** What a comment asks of this proposal. Feedback on a split needs no command, because the model reads every reply. */
function commandFor(
  { event, handOver }: Proposal,
  { command }: PersonEvent,
): "approve" | "revise" | "unclear" | undefined {
  if (command === (event.type === "plan" ? "approve-plan" : "approve-split")) return "approve";
  if (command === "revise" || command === "unclear-revise") {
    if (event.type !== "plan") return undefined;
    return command === "revise" ? "revise" : "unclear";
  }
  return command && !handOver ? "unclear" : undefined;
}

/**
 * Queues a reply to a refused command. The reply also keeps the command refused if its author is given access later.
 * A confirmed member of the team is not told again when they repeat a comment word for word.
 */
function refuse(proposal: Proposal, reason: Objection, person: PersonEvent): void {
  const { author } = person.comment;
  const isRepeat = (other: PersonEvent): boolean =>
    other.comment.author.id === author.id && other.text === person.text;
  const isSilent =
    author.trusted && !author.unconfirmed
      ? proposal.answered.some(isRepeat) || proposal.notices.length >= MAX_NOTICES.team
      : proposal.notices.length >= MAX_NOTICES.outsider;
  if (!isSilent) proposal.refusals.push({ reason, of: person });
}

export function isForLackOfRights({ reason }: Proposal["refusals"][number]): boolean {
  return reason === "not-allowed" || reason === "not-on-the-team" || reason === "unknown-author";
}

function approve(proposal: Proposal, person: PersonEvent): void {
  const { editedAt, editedBy, author } = person.comment;
  // Many trackers let others edit a comment, and so put an approval into its author's mouth.
  if (editedAt && (!editedBy || editedBy !== author.id)) {
    proposal.refusals.push({ reason: "comment-edited", of: person });
    return;
  }
  proposal.approval = person;
  proposal.isHeld = proposal.discussion.some(
    (other) => other !== person && wasEditedAfter(other.comment, person.comment),
  );
  if (proposal.handOver) return;
  proposal.request = undefined;
  // The approval settles any doubt about an earlier command. Whoever lacked the right to give one must still be told.
  proposal.refusals = proposal.refusals.filter(isForLackOfRights);
}

/** Takes a person's comment into account. One that was posted before the proposal cannot approve it. */
export function addComment(proposal: Proposal, person: PersonEvent, workflow: Workflow): void {
  const { author } = person.comment;
  if (person.role === "team" && !person.isReaction) {
    proposal.discussion.push(person);
    if (proposal.approval && !person.isBareApproval) proposal.isHeld = true;
  }
  const command = commandFor(proposal, person);
  if (command !== "revise" && person.index < proposal.event.index) return;

  if (!command) {
    if (person.asksToExplain && person.role !== "team") refuse(proposal, "not-on-the-team", person);
  } else if (!mayApprove(author, workflow)) {
    const isAnonymous = author.trusted && !author.id && !author.email;
    if (command !== "approve" || !proposal.handOver)
      refuse(proposal, isAnonymous ? "unknown-author" : "not-allowed", person);
  } else if (command === "approve") approve(proposal, person);
  else if (command === "revise") proposal.request = person;
  else if (proposal.notices.length < MAX_NOTICES.team)
    proposal.refusals.push({ reason: "unclear", of: person });
}

/** Forgets the commands that the agents have answered. An edit after the answer brings a command back. */
function clearAnswered(proposal: Proposal, { lastSeen, comment }: NoticeEvent | HandOverEvent): void {
  const isOpen = (person: PersonEvent | undefined): boolean =>
    person !== undefined && (person.index > lastSeen || wasEditedAfter(person.comment, comment));
  if (!isOpen(proposal.approval)) proposal.approval = undefined;
  if (!isOpen(proposal.request)) proposal.request = undefined;
  proposal.answered.push(...proposal.refusals.flatMap(({ of }) => (isOpen(of) ? [] : of)));
  proposal.refusals = proposal.refusals.filter(({ of }) => isOpen(of));
}

export function addNotice(proposal: Proposal, notice: NoticeEvent): void {
  clearAnswered(proposal, notice);
  proposal.notices.push(notice);
  proposal.isAsOffered = notice.isAsOffered ?? proposal.isAsOffered;
}

export function addHandOver(proposal: Proposal, event: HandOverEvent): void {
  proposal.handOver = { event, approval: proposal.approval };
  clearAnswered(proposal, event);
  proposal.refusals = [];
}

/** Whether a request for changes stands. A later approval withdraws it. */
export function isRevisionRequested({ request, approval }: Proposal): boolean {
  return request !== undefined && !(approval && approval.index > request.index);
}

/** The approval that no later comment holds or withdraws. Callers must still check the text with `editAfter`. */
export function validApproval(proposal: Proposal): PersonEvent | undefined {
  return proposal.isHeld || isRevisionRequested(proposal) ? undefined : proposal.approval;
}

/** The objection to an approval, unless the text is as it was offered or was last edited before the approval. */
export function editAfter(proposal: Proposal, offer: Offer, approval: PersonEvent): Objection | undefined {
  if (proposal.isAsOffered(offer)) return undefined;
  const editedLaterBy = Date.parse(offer.changedAt ?? "") - Date.parse(approval.comment.createdAt);
  if (editedLaterBy < 0) return undefined;
  // A tie, or a board that gives no time, leaves the order unknown.
  return editedLaterBy > 0 ? "edited" : "perhaps-edited";
}

/** Whoever edits a plan's summary takes it for the plan, so no approval counts until they have been told otherwise. */
export function hasUnansweredSummaryEdit({ event, notices, handOver }: Proposal): boolean {
  if (handOver || event.type !== "plan" || !event.isSummaryEdited()) return false;
  return notices.every((notice) => wasEditedAfter(event.comment, notice.comment));
}

/** All that the next notice must say. */
export function objectionsTo(proposal: Proposal): Objection[] {
  const { refusals, approval, isHeld, handOver } = proposal;
  const objections = new Set(refusals.map(({ reason }) => reason));
  if (approval && isHeld && !handOver) objections.add("held");
  if (hasUnansweredSummaryEdit(proposal)) objections.add("summary-edited");
  return [...objections];
}

/** What the team wrote about a proposal, besides approving it. Whoever builds it must be told. */
export function remarksOn({ discussion }: Proposal): PersonEvent[] {
  return discussion.filter(({ isBareApproval }) => !isBareApproval);
}
