// What each comment on a task means to the workflow. `decode.ts` makes these, and `workflow/state.ts` sums them up.
import type { AgentRole, CommentKind } from "../contracts/agent.js";
import type { Comment } from "../contracts/task.js";
import type { Recommendation } from "../contracts/verdict.js";
import type { Node } from "../markdown/tree.js";
import type { Intent } from "./commands.js";

interface CommentEvent {
  /** The comment's position in the thread. */
  index: number;
  comment: Comment;
  /** The comment without our footer. In a person's comment, quoted mail is marked as a Markdown quote. */
  text: string;
}

/** A person's comment. */
export interface PersonEvent extends CommentEvent, Intent {
  type: "person";
  /** The team gives commands and answers. The task's reporter only answers. An outsider does neither. */
  role: "team" | "reporter" | "outsider";
}

/** A comment that has no effect: a bot's, or a footer's from an account whose footers do not count. */
interface IgnoredEvent extends CommentEvent {
  type: "ignored";
}

export interface AgentComment extends CommentEvent {
  agent: AgentRole;
  blocks: Node[];
  /** `rules`, or the model that wrote it. */
  method?: string;
}

/** What a verdict or a plan was made from, compared with the task as it reads now. */
export interface Basis {
  /** Whether the title or the description has changed. */
  textChanged(): boolean;
  /** Whether a comment that it read has been edited. `undefined` when its footer does not say what it read. */
  commentEdited(): boolean | undefined;
  /** False for a later comment, and for one that arrived while the agent was working. */
  hasSeen(event: PersonEvent): boolean;
}

/** A plan document or a proposed split, as it reads now. */
export interface Offer {
  markdown: string;
  blocks: Node[];
  /** When it was last edited, if the board tells. */
  changedAt: string | undefined;
  /** Hashes of the sub-tasks as they were posted, if a footer has them. */
  items?: string;
}

/** Tells whether a plan or split reads as it did when a comment was posted. */
export type OfferCheck = (offer: Offer) => boolean;

export interface VerdictEvent extends AgentComment {
  type: "ready" | "questions" | "invalid";
  basis: Basis;
  recommends?: Recommendation["kind"];
  /** For a proposed split. */
  isAsOffered: OfferCheck;
  /** A word that all tasks of this split have in their description, so that a search finds them. */
  splitWord: string;
}

export interface PlanEvent extends AgentComment {
  type: "plan";
  basis: Basis;
  /** The plan that it announced. `undefined` when that is gone, or is attached and has not been fetched. */
  offer(): Offer | undefined;
  isAsOffered: OfferCheck;
  /** True when the plan is kept in the thread, where no later revision replaces it. */
  isInThread: boolean;
  /** Whether someone has edited a comment that only summarises the plan. */
  isSummaryEdited(): boolean;
  answersRejection: boolean;
  /** Joan's prompt-based agents wrote it. */
  isFromJoan: boolean;
}

export interface HandOverEvent extends AgentComment {
  type: "closing";
  /** The position of the last comment that the Architect had read. */
  lastSeen: number;
  isAsHandedOver: OfferCheck;
}

/** A reply that says why a plan or split still waits. It answers the commands and edits before it. */
export interface NoticeEvent extends AgentComment {
  type: "notice";
  /** The position of the last comment that it answers. */
  lastSeen: number;
  /** Present when it asks for approval of an edited plan or split. */
  isAsOffered?: OfferCheck;
}

/** A reply that is given once, such as the answer to `@explain-plan`, or the result of `verify`. */
export interface ReplyEvent extends AgentComment {
  type: "note" | "answer" | "check";
  /** What it responds to, from `replyKey`. */
  key: string;
  /** For a check: the start of the commit's id. */
  commit?: string;
}

/** One stage of carrying out an approved split. */
export interface SplitEvent extends AgentComment {
  type: "split";
  stage: "started" | "created" | "done";
  /** For `created`: which task of the split. */
  position?: number;
  isAsOffered: OfferCheck;
}

/** `part` is a numbered piece of a long plan. `unknown` and `newer` were written by a later release. */
interface OtherAgentEvent extends AgentComment {
  type: "pause" | "part" | "unknown" | "newer";
}

/** The comments that move a task to another stage of the workflow. */
export type Milestone = VerdictEvent | PlanEvent | HandOverEvent;

export type AgentPost = Milestone | NoticeEvent | ReplyEvent | SplitEvent | OtherAgentEvent;

export type ThreadEvent = PersonEvent | IgnoredEvent | AgentPost;

export const isAgentPost = (event: ThreadEvent): event is AgentPost =>
  event.type !== "person" && event.type !== "ignored";

/** Whether the agents read this comment: it is from the team or the reporter, and is more than a `+1`. */
export const counts = (event: ThreadEvent): event is PersonEvent =>
  event.type === "person" && event.role !== "outsider" && !event.isReaction;

/** The kind that agents and people are shown. Everything that leaves the task where it is counts as a reply. */
export function commentKindOf({ type }: AgentPost): CommentKind {
  const kinds = ["ready", "questions", "invalid", "plan", "closing", "pause"] as const;
  return type === "part" ? "plan" : (kinds.find((kind) => kind === type) ?? "reply");
}
