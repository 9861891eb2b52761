// Reads what releases 0.1 and 0.2, and Joan's prompt-based agents, left in a thread.
import type { Comment } from "../contracts/task.js";
import { normalisedText, withoutSpace } from "../markdown/normalised.js";
import { type Node, parseBlocks, textOf } from "../markdown/tree.js";
import { withoutBlock } from "../plan/description-block.js";
import { exceedsLimits } from "../workflow/limits.js";
import { once, type Reading, wasEditedAfter } from "./basis.js";
import type { Basis, Milestone, PersonEvent } from "./events.js";
import { digest } from "./fingerprint.js";
import type { Footer } from "./footer.js";
import { OPENINGS } from "./openings.js";

/** The kind of a comment by Joan's prompt-based agents, which wrote no footers. */
export function kindByOpening([first]: Node[]): Milestone["type"] | undefined {
  if (first?.type === "heading")
    return textOf(first).startsWith(OPENINGS.questions) ? "questions" : undefined;
  if (first?.type !== "paragraph") return undefined;
  const text = textOf(first).replace(/\s+/g, " ");
  if (text.startsWith(OPENINGS.ready) || text.startsWith(OPENINGS.clarified)) return "ready";
  if (text.startsWith(OPENINGS.plan)) return "plan";
  return text.startsWith(OPENINGS.closing) ? "closing" : undefined;
}

/** Without a footer, all that is known is which comments came before. */
export const basisWithoutFooter = (index: number): Basis => ({
  textChanged: () => false,
  commentEdited: () => undefined,
  hasSeen: (event) => event.index < index,
});

export const oldFingerprintOf = (blocks: Node[]): string => digest(normalisedText(blocks));

/** The old kind `reply` stood for five kinds, which its other fields tell apart. */
export function kindOfOldReply(footer: Footer, earlier: Comment[]): Footer["kind"] {
  if (footer.split) return "split";
  if (footer.checked) return "check";
  if (footer.by) return "answer";
  return earlier.some(({ id }) => footer.input === digest("explain-limit", id)) ? "note" : "notice";
}

interface Candidate {
  index: number;
  comment: Comment;
  words: string;
}

/** Past this many comments, only the two likeliest selections are tried. */
const MAX_SEARCHED = 10;

/**
 * The selections of comments that an old footer may have hashed, the likeliest first. Those releases left comments
 * out by the permissions of the day and by guessing at their wording, and neither can be repeated now.
 */
function* selectionsOf(all: Candidate[], likely: Candidate[]): Generator<Candidate[]> {
  for (const list of [likely, all]) yield list;
  for (let count = likely.length - 1; count >= Math.max(0, likely.length - 3); count--)
    yield likely.slice(0, count);
  if (all.length > MAX_SEARCHED) return;
  for (let bits = 0; bits < 2 ** all.length; bits++) yield all.filter((_, at) => bits & (1 << at));
}

/** The position after the last comment that an old plan saw. If that one was deleted, the next has taken its place. */
function seenUntil(saw: string, comments: readonly Comment[], index: number): number {
  const [count, mark] = saw.split("/");
  const seen = comments.slice(0, index).findLastIndex(({ id }) => digest(id).slice(0, 6) === mark);
  return seen >= 0 ? seen + 1 : Math.max(0, Math.min(Number(count) - 1, index));
}

const NUDGE =
  /^(?:(?:hi|hello|hey)\W+)?(?:(?:is there |are there )?any (?:news|updates?|progress|eta)(?: on th(?:is|at)(?: one| issue)?| here| yet)?|same here|me too|ping)(?:\W+(?:please|thanks))?\W*$/i;
const AUTOMATIC_REPLY =
  /^\W*(?:subject: )?(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office):/i;

/**
 * Whether those releases left this comment unanswered on purpose: emoji, an automatic reply, or a reporter's "any
 * update?". It does not outdate one of their verdicts, or an upgrade would pay for every such task again.
 */
function wasPassedOver({ text, role }: PersonEvent): boolean {
  const start = text.trim().slice(0, 200);
  const isEmoji = !/[\p{L}\p{N}]/u.test(text.replace(/:[\w+-]{1,40}:/g, ""));
  return isEmoji || AUTOMATIC_REPLY.test(start) || (role === "reporter" && NUDGE.test(start));
}

/** `likely` has the positions of the comments that count today. */
export function oldBasisOf(
  { task, comments: candidates }: Reading,
  footer: Footer,
  index: number,
  comments: readonly Comment[],
  likely: (index: number) => boolean,
): Basis {
  const requirements = once(() =>
    digest(withoutSpace(task.title), normalisedText(parseBlocks(withoutBlock(task.description)))),
  );
  const hashOfAll = (read: Candidate[]): string =>
    digest(requirements(), JSON.stringify(read.map(({ words }) => words)));
  const hashOfComments = (read: Candidate[]): string =>
    `${read.length}/${digest(...read.map(({ words }) => words)).slice(0, 8)}`;

  const earlier = candidates.filter((each) => each.index < index);
  const found = once((): Candidate[] | undefined => {
    const isTooLong = exceedsLimits(earlier.map(({ comment }) => comment.body));
    const all = earlier
      .filter((each) => !isTooLong || likely(each.index))
      .map((each) => ({ ...each, words: normalisedText(parseBlocks(each.comment.body)) }))
      // A `+1` or an emoji was in no hash.
      .filter(
        (each) => likely(each.index) || /[\p{L}\p{N}]/u.test(each.words.replace(/\+1|bump|:\w+:/gi, "")),
      );
    const counted = all.filter((each) => likely(each.index));
    for (const read of selectionsOf(all, counted))
      if (footer.read ? hashOfComments(read) === footer.read : hashOfAll(read) === footer.input) return read;
    return undefined;
  });

  function textChanged(): boolean {
    if (footer.kind === "plan") return footer.input !== requirements();
    if (footer.req) return footer.req !== requirements();
    const read = found();
    return !read || hashOfAll(read) !== footer.input;
  }

  function commentEdited(): boolean | undefined {
    if (!footer.read) return undefined;
    if (found()) return false;
    const own = comments[index] as Comment;
    const counted = earlier.filter((each) => likely(each.index));
    if (counted.length === Number.parseInt(footer.read, 10)) return true;
    return earlier.some((each) => !each.isFromOutsider && wasEditedAfter(each.comment, own));
  }

  const unseenFrom = once((): number => {
    if (footer.kind === "plan") return footer.saw ? seenUntil(footer.saw, comments, index) : index;
    const read = found();
    return read ? (read.at(-1)?.index ?? -1) + 1 : index;
  });
  const hasSeen = (event: PersonEvent): boolean =>
    event.index < unseenFrom() || (footer.kind !== "plan" && wasPassedOver(event));
  return { textChanged, commentEdited, hasSeen };
}
