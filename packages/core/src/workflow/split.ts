// An approved split is announced, its parts are created, and a last comment lists them. The first comment commits to
// it, so that nothing said later can leave half of the parts beside a new proposal.

import type { Part } from "../contracts/verdict.js";
import { safeLine } from "../markdown/safe.js";
import { listItems, textOf } from "../markdown/tree.js";
import { APPROVE_SPLIT } from "../thread/commands.js";
import { digest } from "../thread/fingerprint.js";
import type { Footer } from "../thread/footer.js";
import { declines } from "../thread/stance.js";
import { after, byPeople, type Entry } from "../thread/thread.js";
import {
  decidingMention,
  editAfterApproval,
  latestApproval,
  type Objection,
  remarksOf,
  replyWith,
} from "./approval.js";
import { type BoardProfile, type Change, comment, newFooter, tagsOff, type Write } from "./change.js";
import { paragraphs, REPLIES } from "./comments.js";
import type { Workflow } from "./options.js";
import { findPartFaults } from "./parts.js";
import { planFingerprint } from "./posted-plan.js";
import { readRecommendation } from "./recommendation-comment.js";
import type { Snapshot } from "./snapshot.js";
import type { Note, Split, Step } from "./step.js";

const READ_AGAIN = `Please read it again, then comment \`${APPROVE_SPLIT}\`.`;
const EDITED = `The proposed split was edited, and not clearly before it was approved. ${READ_AGAIN}`;
const RESTRICTED =
  "This task is restricted, and its parts would be open to the whole board, so they were not created. Add them by hand.";

export const SPLIT_REPLIES: Record<Objection["reason"], string> = {
  unclear: `That did not read as an approval, so the split still waits. To create the parts, comment \`${APPROVE_SPLIT}\` on its own. To change them, say how in a comment without that command.`,
  "not-an-approver": `Only this board's approvers can approve a split, so it still waits for one of them to comment \`${APPROVE_SPLIT}\`.`,
  "unknown-author": REPLIES["unknown-author"].replace("a plan", "a split"),
  edited: EDITED,
  "perhaps-edited": EDITED,
  "summary-edited": EDITED,
};

export function splitReply({ reason, key, doc }: Objection): Note {
  return { type: "note", agent: "ba", text: SPLIT_REPLIES[reason], key, doc };
}

function progress({ thread, record }: Snapshot, stage: Footer["split"]): Entry[] {
  return after(thread, record).filter(({ footer }) => footer?.split === stage);
}

export const hasStarted = (snapshot: Snapshot): boolean => progress(snapshot, "started").length > 0;

/** The keys of the tasks that this one was split into, once all exist. */
export function splitInto(snapshot: Snapshot): string[] | undefined {
  const [done] = progress(snapshot, "done");
  return done && listItems(done.blocks).map((item) => textOf(item).replace(/: .*/s, "").trim());
}

/** The keys of the parts that the thread records as created, by position. */
export function recordedParts(snapshot: Snapshot): Map<number, string> {
  return new Map(
    progress(snapshot, "created").flatMap(({ footer, blocks: [line] }) => {
      const [, key] = / is (.+)\.$/.exec(line ? textOf(line).trim() : "") ?? [];
      return footer?.part && key ? [[footer.part, key]] : [];
    }),
  );
}

/** The approval that stands: the latest mention, of a proposal for the task as it reads now, with no "no" after it. */
function approvalOf(snapshot: Snapshot, proposal: Entry, workflow: Workflow): Entry | undefined {
  const mention = decidingMention(snapshot, proposal, workflow);
  if (mention?.command !== "approve" || proposal.footer?.req !== snapshot.requirements()) return undefined;
  const since = byPeople(after(snapshot.thread, mention.entry));
  return since.some((entry) => declines(entry, "split")) ? undefined : mention.entry;
}

/** Each part is judged without the parent's thread, so it must carry what the approver wrote before the split began. */
function withRemarks(parts: Part[], snapshot: Snapshot, proposal: Entry, workflow: Workflow): Part[] {
  const approval = latestApproval(snapshot, proposal, workflow);
  const remarks = approval && remarksOf(snapshot, proposal, approval);
  if (!remarks) return parts;
  const note = `The approver of the split also wrote:\n\n${remarks.replace(/^/gm, "> ")}`;
  return parts.map((part) => ({ ...part, description: paragraphs(part.description, note) }));
}

/** The step of a split that is approved, under way or done. */
export function splitStep(snapshot: Snapshot, proposal: Entry, workflow: Workflow): Step | undefined {
  if (proposal.footer?.rec !== "split") return undefined;
  if (splitInto(snapshot)) return { type: "ignore", state: "outside" };
  const started = progress(snapshot, "started").at(-1);
  const isCommitted = started?.footer?.input === planFingerprint(proposal.blocks);
  const until = { ...snapshot, thread: snapshot.thread.slice(0, isCommitted ? started.index : undefined) };
  const parts = withRemarks(readRecommendation(proposal)?.parts ?? [], until, proposal, workflow);
  const split: Split = { type: "split", agent: "ba", proposal, parts };
  if (isCommitted && !snapshot.task.restricted) return split;

  const approval = approvalOf(snapshot, proposal, workflow);
  if (!approval) return undefined;
  const posted = { blocks: proposal.blocks, changedAt: proposal.comment.editedAt };
  const edit = editAfterApproval(snapshot, proposal, posted, approval);
  if (edit) return splitReply(edit);
  const faults = findPartFaults(parts);
  if (faults.length === 0 && !snapshot.task.restricted)
    return { ...split, approver: approval.comment.author };

  const key = digest("refused", approval.comment.id);
  const broken = `The split cannot be made as it reads now. ${faults.join(" ")} Mend it, then comment \`${APPROVE_SPLIT}\` again.`;
  const text = snapshot.task.restricted ? RESTRICTED : broken;
  return replyWith(snapshot, key) ? undefined : { type: "note", agent: "ba", key, text };
}

function progressComment(
  snapshot: Snapshot,
  { proposal }: Split,
  text: string,
  fields: Pick<Footer, "split" | "part">,
  profile: BoardProfile,
): Write {
  const footer = newFooter(snapshot, { kind: "reply", input: planFingerprint(proposal.blocks), ...fields });
  return comment(snapshot, text, footer, profile);
}

/** The writes that come before the parts. */
export function startSplit(snapshot: Snapshot, split: Split, profile: BoardProfile): Change {
  const { approver, parts } = split;
  const text = `Split approved by ${safeLine(approver?.name ?? "")}. Creating ${parts.length} tasks.`;
  return {
    outcome: "replied",
    report: `is split into ${parts.length} tasks`,
    writes: [
      ...(approver ? [progressComment(snapshot, split, text, { split: "started" }, profile)] : []),
      ...tagsOff(snapshot, ["clarificationAnswered", "needsClarification"], profile),
    ],
  };
}

export function recordPart(
  snapshot: Snapshot,
  split: Split,
  { position, key }: { position: number; key: string },
  profile: BoardProfile,
): Write {
  const text = `Part ${position} is ${safeLine(key)}.`;
  return progressComment(snapshot, split, text, { split: "created", part: position }, profile);
}

/** The last write. `keys` are in the order of the parts. */
export function listParts(snapshot: Snapshot, split: Split, keys: string[], profile: BoardProfile): Write {
  const items = split.parts.map(
    ({ title }, index) => `${index + 1}. ${safeLine(`${keys[index]}: ${title}`)}`,
  );
  const text = paragraphs(
    "This task was split into:",
    items.join("\n"),
    "It rests here, and the agents work on the parts. Close it when they are done.",
  );
  return progressComment(snapshot, split, text, { split: "done" }, profile);
}
