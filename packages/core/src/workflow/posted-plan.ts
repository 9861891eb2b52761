import { type Node, parseBlocks, splitLines, withoutIdLinks } from "../markdown/tree.js";
import { digest, essence } from "../thread/fingerprint.js";
import { type Footer, splitFooter } from "../thread/footer.js";
import { after, type Entry, type Thread } from "../thread/thread.js";
import { exceedsLimits } from "./limits.js";
import type { Snapshot } from "./snapshot.js";

/** A plan document as it reads now, whether it is attached or lives in the thread. */
export interface PostedPlan {
  markdown: string;
  blocks: Node[];
  /** The footer of the comment that announces it. */
  footer: Footer | undefined;
  /** When it last changed, if the board tells. */
  changedAt: string | undefined;
}

export function planFingerprint(blocks: Node[]): string {
  return digest(essence(blocks));
}

/** Joins comments that each hold a piece of the plan below their first paragraph. */
function join(pieces: Thread, footer: Footer): PostedPlan {
  const markdown = pieces
    .map(({ text, blocks }) =>
      splitLines(text)
        .slice(blocks[0]?.lines[1])
        .join("")
        .replace(/^[\r\n]+/, ""),
    )
    .join("\n\n");
  const edits = pieces.flatMap(({ comment }) => comment.editedAt ?? []);
  const changedAt = edits.toSorted((a, b) => Date.parse(a) - Date.parse(b)).at(-1);
  return { markdown, blocks: parseBlocks(markdown), footer, changedAt };
}

function fromParts(thread: Thread, footer: Footer): PostedPlan | undefined {
  const parts = thread.filter((entry) => entry.kind === "part" && entry.footer?.of === footer.id);
  const inOrder = parts.toSorted((a, b) => (a.footer?.part ?? 0) - (b.footer?.part ?? 0));
  return parts.length === footer.parts ? join(inOrder, footer) : undefined;
}

function fromAttachment({ attachment }: Snapshot): PostedPlan | undefined {
  if (!attachment || exceedsLimits([attachment.content])) return undefined;
  const { footer, text, blocks } = splitFooter(withoutIdLinks(attachment.content));
  const ours = typeof footer === "object" && footer.kind === "plan" ? footer : undefined;
  return { markdown: text, blocks, footer: ours, changedAt: attachment.updatedAt };
}

/** The document that a plan comment announced. `undefined` when it, or a part of it, is gone. */
export function postedPlan(snapshot: Snapshot, comment: Entry): PostedPlan | undefined {
  const { footer } = comment;
  if (footer?.parts === undefined) return fromAttachment(snapshot);
  return footer.parts === 0 ? join([comment], footer) : fromParts(snapshot.thread, footer);
}

/** A whole document whose comment is missing: nobody has been told of this revision. */
export function unannouncedPlan(snapshot: Snapshot): PostedPlan | undefined {
  const { thread, record } = snapshot;
  const lastPart = after(thread, record).findLast(({ kind }) => kind === "part")?.footer;
  const posted = lastPart?.of
    ? fromParts(thread, { ...lastPart, kind: "plan", id: lastPart.of, of: undefined, part: undefined })
    : fromAttachment(snapshot);
  // An attachment that only repeats a plan in the thread was written before that plan, and proves nothing.
  if (!posted?.footer || (!lastPart && posted.footer.parts !== undefined)) return undefined;
  return thread.some(({ footer }) => footer?.id === posted.footer?.id) ? undefined : posted;
}
