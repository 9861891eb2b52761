// The footers of releases 0.1 and 0.2 hold hashes of `normalisedText`, so its result must never change.
import { CHECKBOX, isBareLink, type Node } from "./tree.js";

const SIGNATURE = /[?&](?:x-[a-z]{1,8}-)?(?:signature|sig|jwt|token|expires)=/i;

const targetOf = ({ detail }: Node): string =>
  SIGNATURE.test(detail) ? detail.replace(/\?.*/s, "") : detail;

function wordsOf(node: Node): string {
  if (node.type === "text") return node.text.includes("|") && /^[|:\s-]+$/.test(node.text) ? "" : node.text;
  const inner = node.text + node.children.map(wordsOf).join("");
  switch (node.type) {
    case "list_item":
      return inner.replace(CHECKBOX, "");
    case "s":
      return `~${inner}~`;
    case "ordered_list":
      return node.detail + inner;
    case "fence":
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
  // Unicode normalisation sorts each run of combining marks in quadratic time, so a joiner breaks up long runs.
  return text
    .replace(/\s+/g, "")
    .replace(/\p{M}{30}/gu, "$&\u034f")
    .normalize();
}

/** The words of a text without white space, bullets, emphasis, escapes or ticks, to compare two wordings. */
export function normalisedText(blocks: Node[]): string {
  return withoutSpace(blocks.map(wordsOf).join(""));
}
