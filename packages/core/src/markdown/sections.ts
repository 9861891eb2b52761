import { withoutRetracted } from "./retracted.js";
import { writeInline } from "./safe.js";
import { CHECKBOX, isList, leadOf, listItems, type Node, parseBlocks, textOf } from "./tree.js";

const lineOf = (item: Node): string => writeInline(leadOf(item)).replace(CHECKBOX, "");

/** Turns lists into one line for each item, without its box. */
type ReadItems = (lists: Node[]) => string[];

/** The items at any depth, each on its own. */
export const eachItem: ReadItems = (lists) => listItems(lists).map(lineOf).filter(Boolean);

/** Nested items that are longer than this together would not fit into one criterion. */
const MAX_JOINED_LENGTH = 400;

/**
 * A nested item can mean the opposite on its own, as it does under "These never appear:". So an item that ends in a
 * colon is repeated before each of its items, and any other is followed by its items in brackets. Items that
 * have ids of their own stand alone.
 */
const itemsInContext: ReadItems = (lists) =>
  lists.filter(isList).flatMap(({ children }) =>
    children.flatMap((item) => {
      const [line, nested] = [lineOf(item), itemsInContext(item.children)];
      if (!line) return nested;
      if (nested.every((each) => CRITERION_ID.test(each))) return [line, ...nested];
      if (/[:：][*_]*$/.test(line)) return nested.map((each) => `${line} ${each}`);
      const joined = nested.join("; ");
      return (joined.length > MAX_JOINED_LENGTH ? nested : [joined]).map((each) => `${line} (${each})`);
    }),
  );

const isBelow = (node: Node | undefined, heading: Node | undefined): boolean =>
  node?.type === "heading" && heading?.type === "heading" && node.markup.length > heading.markup.length;

/** Labels that end a list of criteria, at whatever level they stand. */
const ASIDE =
  /^\W*(?:out[ -]of[ -]scope|not in scope|non[ -]?goals?|(?:\w+ )?(?:notes?|context)|background|links|references|open questions)\W*$/i;

/**
 * The items listed under a heading, or under a paragraph whose last line serves as one. A heading that goes straight
 * on to lesser headings has their items.
 */
export function itemsUnder(
  blocks: Node[],
  isLabel: (line: string) => boolean,
  read = itemsInContext,
): string[] {
  const lists: Node[] = [];
  let label: Node | undefined;
  let isGrouped = false;
  for (const [at, block] of blocks.entries()) {
    if (isList(block)) {
      if (label) lists.push(block);
    } else if (block.type === "heading" || block.type === "paragraph") {
      const lastLine = textOf(block).trim().split("\n").at(-1) ?? "";
      const isInside =
        block.type === "heading" ? isGrouped && isBelow(block, label) : label?.type === "heading";
      if (isLabel(lastLine)) {
        label = block;
        isGrouped = /criteri|kriteri/i.test(lastLine) && isBelow(blocks[at + 1], block);
      } else if (!isInside || ASIDE.test(lastLine)) label = undefined;
    }
  }
  return read(lists);
}

const CRITERIA_HEADINGS = [
  "acceptance(?: criteri(?:a|on)| tests?| scenarios?)?|(?:success )?criteria|ACs?|definition of done|DoD|done when|requirements",
  "akzeptanzkriterien|abnahmekriterien|acceptatiecriteria",
  "crit[èe]res? d.acceptation|criteri di accettazione",
  "crit[ée]rios? de (?:aceptaci[óo]n|aceita[çc][ãa]o|aceite)",
  "kryteria akceptacji|критерии при[её]мки",
  "验收标准|驗收標準|受け?入れ?(?:条件|基準)|인수 (?:조건|기준)",
];
// A word or two may stand beside the full term, as in "Draft acceptance criteria" or "Acceptance criteria for v2".
const QUALIFIED = "(?:\\S+ ){0,2}acceptance criteria(?: \\S+){0,3}";
const CRITERIA_HEADING = new RegExp(
  `(?:^|[.!?] )[^\\p{L}]*(?:${[...CRITERIA_HEADINGS, QUALIFIED].join("|")})(?: \\([^)]*\\))?[^\\p{L}]*$`,
  "iu",
);

/** Whether a heading or a label, without its markup, announces acceptance criteria. */
export function isCriteriaHeading(text: string): boolean {
  return text.length <= 80 && CRITERIA_HEADING.test(text);
}

const CRITERION_ID = /^[*_]{0,2}AC-?\d{1,3}[*_]{0,2}[:.)][*_]{0,2}\s*/i;

export function criteriaIn(blocks: Node[], read?: ReadItems): string[] {
  return itemsUnder(blocks, isCriteriaHeading, read)
    .map((line) => line.replace(CRITERION_ID, ""))
    .filter(Boolean);
}

const KEYS = String.raw`:?(?:(?:,| and)? (?:#|[a-z]\w{0,20}-)\d+)+`;
/** An item that only links another task, as "Part of #12" and "Blocked by #12: the schema" do. */
const TASK_LINK = new RegExp(
  String.raw`^(?:(?:blocks|part of|related to|parent|epic)${KEYS}\.?$|(?:blocked (?:by|on)|depends on)${KEYS}(?:\.?$|: | \(| being ))`,
  "i",
);

export function criteriaWrittenIn(markdown: string, read: ReadItems): string[] {
  return criteriaIn(parseBlocks(withoutRetracted(markdown)), read).filter((line) => !TASK_LINK.test(line));
}

/** The acceptance criteria that a text lists under a heading such as "Acceptance criteria" or "Done when". */
export function listedCriteria(markdown: string): string[] {
  return criteriaWrittenIn(markdown, itemsInContext);
}
