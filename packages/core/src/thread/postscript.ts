// The lines that code adds below questions or a plan, to mention people and to name colliding plans. They are read as
// part of the footer: trackers rewrite mentions, and neither line belongs to the text that is offered for approval.
import type { Conflict } from "../contracts/team.js";
import { codeSpan, safeLine } from "../markdown/safe.js";
import { type Node, textOf } from "../markdown/tree.js";

export const CONFLICTS_LABEL = "Other open plans change the same files:";
const LABELS = { mentions: "Cc:", conflicts: CONFLICTS_LABEL };
const MAX_NAMED = { plans: 5, files: 3 };
/** Every board's comments hold at least 2,000 characters, and the plan needs most of them. */
const MAX_CONFLICTS_LENGTH = 600;

function someOf(items: string[], max: number): string {
  return items.slice(0, max).join(", ") + (items.length > max ? ` and ${items.length - max} more` : "");
}

function conflictsLine(conflicts: Conflict[]): string {
  const withFiles = conflicts.map(
    ({ key, files }) => `${key} (${someOf(files.map(codeSpan), MAX_NAMED.files)})`,
  );
  const full = someOf(withFiles, MAX_NAMED.plans);
  const keys = conflicts.map(({ key }) => key);
  return safeLine(full.length <= MAX_CONFLICTS_LENGTH ? full : someOf(keys, MAX_NAMED.plans));
}

/** Returns the paragraphs. `mentions` are Markdown from `Board.mention`, and so are not escaped. */
export function renderPostscript(mentions: string[], conflicts: Conflict[]): string[] {
  return [
    ...(conflicts.length > 0 ? [`**${LABELS.conflicts}** ${conflictsLine(conflicts)}.`] : []),
    ...(mentions.length > 0 ? [`${LABELS.mentions} ${mentions.join(" ")}`] : []),
  ];
}

/** Leaves out the last `count` blocks, as far as they still are a postscript. A person may have edited the comment. */
export function withoutPostscript(blocks: Node[], count: number): Node[] {
  const isOurs = (block: Node): boolean =>
    block.type === "paragraph" &&
    block.lines[1] - block.lines[0] === 1 &&
    Object.values(LABELS).some((label) => textOf(block).startsWith(label));
  const last = blocks.findLastIndex((block, at) => at < blocks.length - count || !isOurs(block));
  return blocks.slice(0, last + 1);
}
