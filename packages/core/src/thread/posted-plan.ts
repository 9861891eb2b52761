// Finds a plan's text: in the attached document or, where the board cannot read those back, in the thread.
import type { Comment, Document } from "../contracts/task.js";
import { parseBlocks, splitLines, withoutIdLinks } from "../markdown/tree.js";
import { exceedsLimits } from "../workflow/limits.js";
import type { Offer } from "./events.js";
import { type Footer, type SplitBody, splitFooter } from "./footer.js";

/** One of the agents' comments. */
export interface Posted extends Omit<SplitBody, "footer"> {
  comment: Comment;
  footer: Footer;
}

/** Joins comments that each hold a piece of the plan below their first paragraph. */
function join(pieces: Posted[], { items }: Footer): Offer {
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
  return { markdown, blocks: parseBlocks(markdown), changedAt, items };
}

function fromNumberedComments(all: Posted[], footer: Footer): Offer | undefined {
  const pieces = all.filter((each) => each.footer.kind === "part" && each.footer.of === footer.id);
  const inOrder = pieces.toSorted((a, b) => (a.footer.part ?? 0) - (b.footer.part ?? 0));
  return pieces.length === footer.parts ? join(inOrder, footer) : undefined;
}

/** The attached plan, with the footer of the comment that announces it. */
export function readAttachedPlan(attachment: Document): (Offer & { footer?: Footer }) | undefined {
  if (exceedsLimits([attachment.content])) return undefined;
  const { footer, text, blocks } = splitFooter(withoutIdLinks(attachment.content));
  const ours = typeof footer === "object" && footer.kind === "plan" ? footer : undefined;
  return { markdown: text, blocks, changedAt: attachment.updatedAt, items: ours?.items, footer: ours };
}

/** The plan that a comment announced, if it is kept in the thread. `undefined` when a piece of it is gone. */
export function planInThread(announcement: Posted, all: Posted[]): Offer | undefined {
  const { footer } = announcement;
  return footer.parts === 0 ? join([announcement], footer) : fromNumberedComments(all, footer);
}

/** A plan that was saved whole, but whose comment was never posted, with the footer for that comment. */
export function findUnannouncedPlan(
  all: Posted[],
  attached: ReturnType<typeof readAttachedPlan>,
): { offer: Offer; footer: Footer } | undefined {
  const last = all.findLast(
    ({ footer }) => !["reply", "notice", "note", "pause"].includes(footer.kind),
  )?.footer;
  const footer: Footer | undefined =
    last?.kind === "part" && last.of
      ? { ...last, kind: "plan", id: last.of, of: undefined, part: undefined }
      : attached?.footer;
  if (!footer || all.some((each) => each.footer.id === footer.id)) return undefined;
  // An attachment that only copies a plan in the thread is saved before that plan, and so proves nothing.
  const offer = footer.parts === undefined ? attached : fromNumberedComments(all, footer);
  return offer && footer.parts !== 0 ? { offer, footer } : undefined;
}
