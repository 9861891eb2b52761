import { writeInline } from "./safe.js";
import { CHECKBOX, isList, leadOf, listItems, type Node, parseBlocks, textOf } from "./tree.js";

/** The items of the lists among `nodes`, at any depth, each as one line without its box. */
function itemLines(nodes: Node[]): string[] {
  return listItems(nodes)
    .map((item) => writeInline(leadOf(item)).replace(CHECKBOX, ""))
    .filter(Boolean);
}

/** The items listed under a heading, or under a paragraph whose last line serves as one. */
export function itemsUnder(blocks: Node[], label: RegExp): string[] {
  const lists: Node[] = [];
  let under: "heading" | "paragraph" | undefined;
  for (const block of blocks) {
    if (isList(block)) {
      if (under) lists.push(block);
    } else if (block.type === "heading" || block.type === "paragraph") {
      const lastLine = textOf(block).trim().split("\n").at(-1) ?? "";
      if (lastLine.length <= 80 && label.test(lastLine)) under = block.type;
      else if (block.type === "heading" || under === "paragraph") under = undefined;
    }
  }
  return itemLines(lists);
}

const CRITERIA_LABEL =
  /(?:^|[.!?] )[^\p{L}]*(?:acceptance(?: criteria| tests?)?|(?:success )?criteria|ACs?|definition of done|done when|requirements)(?: \([^)]*\))?[^\p{L}]*$/iu;
const CRITERION_ID = /^[*_]{0,2}AC-?\d{1,3}[*_]{0,2}[:.)][*_]{0,2}\s*/i;

export function criteriaIn(blocks: Node[]): string[] {
  return itemsUnder(blocks, CRITERIA_LABEL)
    .map((line) => line.replace(CRITERION_ID, ""))
    .filter(Boolean);
}

/** The acceptance criteria that a text lists under a heading such as "Acceptance criteria" or "Done when". */
export function listedCriteria(markdown: string): string[] {
  return criteriaIn(parseBlocks(markdown));
}
