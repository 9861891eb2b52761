import { createHash } from "node:crypto";
import { CHECKBOX, isBareLink, type Node } from "../markdown/tree.js";

/** A short digest, in characters that no tracker escapes. */
export function digest(...parts: readonly (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

const SIGNATURE = /[?&](?:x-[a-z]{1,8}-)?(?:signature|sig|jwt|token|expires)=/i;

/** Trackers sign the addresses of uploads anew on each read. Any other query is part of what is meant. */
function targetOf({ detail }: Node): string {
  return SIGNATURE.test(detail) ? detail.replace(/\?.*/s, "") : detail;
}

function essenceOfNode(node: Node): string {
  // A table's rule holds only alignment, which trackers rewrite.
  if (node.type === "text") return node.text.includes("|") && /^[|:\s-]+$/.test(node.text) ? "" : node.text;
  const inner = node.text + node.children.map(essenceOfNode).join("");
  switch (node.type) {
    case "list_item":
      return inner.replace(CHECKBOX, "");
    case "s":
      return `~${inner}~`;
    case "ordered_list":
      return node.detail + inner;
    case "fence":
      // Trackers rename a language, and no more of that line than its first word is one.
      return node.detail.replace(/^\s*\S*/, "") + inner;
    case "image":
      return inner + targetOf(node) + node.title;
    case "link":
      return inner + (isBareLink(node) ? "" : targetOf(node)) + node.title;
    default:
      return inner;
  }
}

export function withoutSpace(text: string): string {
  // Normalising sorts each run of combining marks in quadratic time, so long runs are parted by a joiner.
  return text
    .replace(/\s+/g, "")
    .replace(/\p{M}{30}/gu, "$&\u034f")
    .normalize();
}

/** What a text says, without what a tracker may rewrite: white space, bullets, emphasis, escapes and ticks. */
export function essence(blocks: Node[]): string {
  return withoutSpace(blocks.map(essenceOfNode).join(""));
}

/** Emoji as characters, with their modifiers, and as `:shortcodes:`. */
export const EMOJI =
  /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|\u200d|\ufe0f|:(?:[a-z][a-z0-9_+-]{0,40}|[+-]1|100):/gu;

/** Whether a comment is only `+1`, `bump` or emoji. */
export function isNoise(blocks: Node[]): boolean {
  return (
    essence(blocks)
      .replace(EMOJI, "")
      .replace(/\+1|bump|[.!,]/gi, "") === ""
  );
}
