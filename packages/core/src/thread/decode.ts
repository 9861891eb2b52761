// Turns a task's comments into events. No code outside this folder reads a footer or knows an older format.
import type { AgentRole } from "../contracts/agent.js";
import type { Author, Comment, Document, Task } from "../contracts/task.js";
import { parseBlocks } from "../markdown/tree.js";
import { exceedsLimits } from "../workflow/limits.js";
import type { Workflow } from "../workflow/options.js";
import { basisOf, markOf, once, type Reading, readingOf } from "./basis.js";
import { readIntent } from "./commands.js";
import {
  type AgentComment,
  type AgentPost,
  counts,
  type Offer,
  type OfferCheck,
  type PersonEvent,
  type ThreadEvent,
} from "./events.js";
import { digest } from "./fingerprint.js";
import { type Footer, footerInLastLine, matches, splitFooter } from "./footer.js";
import { withMailQuoted } from "./mail-quote.js";
import {
  basisWithoutFooter,
  kindByOpening,
  kindOfOldReply,
  oldBasisOf,
  oldFingerprintOf,
} from "./old-footers.js";
import { mayPostAsAgent, roleOf } from "./people.js";
import { findUnannouncedPlan, type Posted, planInThread, readAttachedPlan } from "./posted-plan.js";

/** All that was fetched of a task. */
export interface TaskData {
  task: Task;
  comments: readonly Comment[];
  /** The attached plan: `null` when there is none, and `undefined` until it is fetched. */
  attachment?: Document | null;
}

export interface Thread {
  /** One for each comment, oldest first. */
  events: ThreadEvent[];
  /** The text is over the limits, so no comment was parsed and all are `ignored`. */
  oversized: boolean;
  reading: Reading;
  /** The ids in the agents' footers, and those in the numbered pieces of long plans. */
  footerIds: string[];
  pieceIds: string[];
  /** Footers that do not count because of who posted them, such as an account that has lost its access. */
  uncountedFooters: { kind: Footer["kind"]; author: Author }[];
  unannouncedPlan(): { offer: Offer; footer: Footer } | undefined;
}

/** What a reply's footer holds, to show that it has been given. */
export const replyKey = (topic: string, { id }: Comment): string => digest(topic, id).slice(0, 8);

/** A sub-task that is ticked after the hand-over is progress, and no edit of the plan. */
export const withoutTicks = (markdown: string): string =>
  markdown.replace(/\[[xX](?=\\?\] \**(?:DES|DEV|TEST)-\d)/g, "[ ");

/** Only a command matters in an outsider's comment, so a long one is not parsed. */
const MAX_OUTSIDER_LENGTH = 2000;

function personEvent(comment: Comment, index: number, role: PersonEvent["role"]): PersonEvent {
  if (role === "outsider" && comment.body.length > MAX_OUTSIDER_LENGTH) {
    const noIntent = { asksToExplain: false, isReaction: false, isBareApproval: false };
    return { type: "person", index, comment, role, text: comment.body, ...noIntent };
  }
  const text = withMailQuoted(comment.body);
  return { type: "person", index, comment, role, text, ...readIntent(text) };
}

/** What `agentEvent` needs to know of the rest of the thread. `posted` and `events` fill up as it is decoded. */
interface Context {
  comments: readonly Comment[];
  reading: Reading;
  posted: Posted[];
  events: ThreadEvent[];
  attachedPlan(): ReturnType<typeof readAttachedPlan>;
}

/** For a comment whose footer does not name its agent: the Architect has the task from a Ready verdict onwards. */
function agentInCharge(events: ThreadEvent[]): AgentRole {
  const stages = ["ready", "questions", "invalid", "plan", "closing"];
  const last = events.findLast(({ type }) => stages.includes(type));
  return !last || last.type === "questions" || last.type === "invalid" ? "ba" : "architect";
}

/** `footer` is absent for a comment by Joan's prompt-based agents. */
function agentEvent(
  kind: Footer["kind"],
  footer: Footer | undefined,
  post: Omit<AgentComment, "agent">,
  context: Context,
): AgentPost {
  const { comments, reading, events } = context;
  const { index, comment, text, blocks } = post;
  const isOld = footer?.input !== undefined;
  const isSameAs = (stored: string | undefined, markdown: string, tree = parseBlocks(markdown)): boolean =>
    matches(stored, isOld ? oldFingerprintOf(tree) : reading.fingerprintOf(markdown));
  const isAsOffered: OfferCheck = (offer) => isSameAs(footer?.doc, offer.markdown, offer.blocks);
  const basis = (): ReturnType<typeof basisOf> => {
    if (!footer) return basisWithoutFooter(index);
    if (!isOld) return basisOf(reading, footer, index, comment);
    return oldBasisOf(reading, footer, index, comments, (at) => counts(events[at] as ThreadEvent));
  };
  const lastSeen = (): number => {
    const seen = comments.slice(0, index).findLastIndex((each) => markOf(each) === footer?.to);
    return seen < 0 ? index : seen;
  };
  const own = { ...post, agent: footer?.from ?? agentInCharge(events), method: footer?.by };

  switch (kind) {
    case "ready":
    case "invalid":
    case "questions": {
      // Before `from` existed, only the Business Analyst's questions had `read`.
      const agent = kind === "questions" && !(isOld && footer?.read) ? own.agent : "ba";
      const splitWord = `s${digest("split", footer?.id, ...(isOld ? [] : [reading.task.id]))}`;
      return { ...own, type: kind, agent, basis: basis(), recommends: footer?.rec, isAsOffered, splitWord };
    }
    case "plan": {
      const isInThread = footer?.parts !== undefined;
      return {
        ...own,
        type: kind,
        agent: "architect",
        basis: basis(),
        offer: once(() =>
          footer && isInThread ? planInThread({ ...post, footer }, context.posted) : context.attachedPlan(),
        ),
        isAsOffered,
        isInThread,
        // Both signs are needed: trackers rewrite text, and some count a reaction as an edit.
        isSummaryEdited: () =>
          Boolean(footer?.summary && comment.editedAt) && !isSameAs(footer?.summary, text, blocks),
        answersRejection: footer?.after === "rejection",
        isFromJoan: !footer,
      };
    }
    case "closing": {
      const plan = events.findLast((event) => event.type === "plan");
      const isAsHandedOver: OfferCheck = (offer) => {
        if (footer?.doc) return isSameAs(footer.doc, withoutTicks(offer.markdown));
        // Release 0.1 did not record what it handed over, so an edited plan goes by the board's clock.
        return plan?.isAsOffered(offer) || Date.parse(offer.changedAt ?? "") <= Date.parse(comment.createdAt);
      };
      return { ...own, type: kind, agent: "architect", lastSeen: lastSeen(), isAsHandedOver };
    }
    case "notice":
      return { ...own, type: kind, lastSeen: lastSeen(), ...(footer?.doc && { isAsOffered }) };
    case "note":
    case "answer":
    case "check":
      return {
        ...own,
        type: kind,
        key: (footer?.to ?? footer?.input ?? "").slice(0, 8),
        commit: footer?.checked,
      };
    case "split":
      return {
        ...own,
        type: kind,
        stage: footer?.split ?? "started",
        position: footer?.part,
        isAsOffered: (offer) => isSameAs(footer?.doc ?? footer?.input, offer.markdown, offer.blocks),
      };
    case "reply":
      return agentEvent(
        footer ? kindOfOldReply(footer, comments.slice(0, index)) : "notice",
        footer,
        post,
        context,
      );
    default:
      return { ...own, type: kind };
  }
}

/** Each comment's role. Strangers must not be able to stop a task, so they are outsiders if their text is too long. */
function rolesOf(
  { task, comments }: TaskData,
  workflow: Workflow,
): [PersonEvent["role"][], oversized: boolean] {
  const isOversized = (roles: PersonEvent["role"][]): boolean => {
    const read = comments.filter(
      ({ author }, at) => roles[at] !== "outsider" || mayPostAsAgent(author, workflow),
    );
    return exceedsLimits([task.title, task.description, ...read.map(({ body }) => body)]);
  };
  const roles = comments.map(({ author }) => roleOf(author, task));
  if (!isOversized(roles)) return [roles, false];
  const teamOnly = roles.map((role) => (role === "team" ? role : "outsider"));
  return [teamOnly, isOversized(teamOnly)];
}

export function decode(data: TaskData, workflow: Workflow, keepsMarkdown: boolean): Thread {
  const { task, comments, attachment } = data;
  const [roles, oversized] = rolesOf(data, workflow);
  const recordable = comments.flatMap((comment, index) =>
    comment.author.bot || footerInLastLine(comment.body)
      ? []
      : { index, comment, isFromOutsider: roles[index] === "outsider" },
  );
  const context: Context = {
    comments,
    reading: readingOf(task, recordable, keepsMarkdown),
    posted: [],
    events: [],
    attachedPlan: once(() => (attachment ? readAttachedPlan(attachment) : undefined)),
  };
  const { posted, events } = context;
  const uncountedFooters: Thread["uncountedFooters"] = [];

  function eventOf(comment: Comment, index: number): ThreadEvent {
    const { author, body } = comment;
    const ignored: ThreadEvent = { type: "ignored", index, comment, text: body };
    if (oversized) return ignored;
    const isAgents = mayPostAsAgent(author, workflow);
    const { footer, ...content } = isAgents
      ? splitFooter(body)
      : { footer: footerInLastLine(body), text: body, blocks: [] };
    const post = { index, comment, ...content };
    // A footer that repeats an earlier id was copied by a person.
    const isCopy = typeof footer === "object" && posted.some((each) => each.footer.id === footer.id);

    if (footer && !isCopy && isAgents) {
      if (typeof footer === "string") return { ...post, type: footer, agent: agentInCharge(events) };
      posted.push({ ...post, footer });
      return agentEvent(footer.kind, footer, post, context);
    }
    if (typeof footer === "object" && !isCopy) {
      uncountedFooters.push({ kind: footer.kind, author });
      if (author.trusted) return ignored;
    }
    const kind = isAgents && posted.length === 0 && kindByOpening(content.blocks);
    if (kind) return agentEvent(kind, undefined, post, context);
    return author.bot ? ignored : personEvent(comment, index, roles[index] ?? "outsider");
  }

  for (const [index, comment] of comments.entries()) events.push(eventOf(comment, index));
  return {
    events,
    oversized,
    reading: context.reading,
    footerIds: posted.flatMap(({ footer }) => (footer.kind === "part" ? [] : footer.id)),
    pieceIds: posted.flatMap(({ footer }) => (footer.kind === "part" ? footer.id : [])),
    uncountedFooters,
    unannouncedPlan: once(() => findUnannouncedPlan(posted, context.attachedPlan())),
  };
}
