import { withoutRetracted } from "./retracted.js";
import { writeInline } from "./safe.js";
import { CHECKBOX, isList, leadOf, listItems, type Node, parseBlocks, textOf } from "./tree.js";

/** The items of the lists among `nodes`, at any depth, each as one line without its box. */
function itemLines(nodes: Node[]): string[] {
  return listItems(nodes)
    .map((item) => writeInline(leadOf(item)).replace(CHECKBOX, ""))
    .filter(Boolean);
}

/** The items listed under a heading, or under a paragraph whose last line serves as one. */
export function itemsUnder(blocks: Node[], isLabel: (line: string) => boolean): string[] {
  const lists: Node[] = [];
  let under: "heading" | "paragraph" | undefined;
  for (const block of blocks) {
    if (isList(block)) {
      if (under) lists.push(block);
    } else if (block.type === "heading" || block.type === "paragraph") {
      const lastLine = textOf(block).trim().split("\n").at(-1) ?? "";
      if (isLabel(lastLine)) under = block.type;
      else if (block.type === "heading" || under === "paragraph") under = undefined;
    }
  }
  return itemLines(lists);
}

const CRITERIA_HEADINGS = [
  "acceptance(?: criteri(?:a|on)| tests?)?|(?:success )?criteria|ACs?|definition of done|DoD|done when|requirements",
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

export function criteriaIn(blocks: Node[]): string[] {
  return itemsUnder(blocks, isCriteriaHeading)
    .map((line) => line.replace(CRITERION_ID, ""))
    .filter(Boolean);
}

/** The acceptance criteria that a text lists under a heading such as "Acceptance criteria" or "Done when". */
export function listedCriteria(markdown: string): string[] {
  return criteriaIn(parseBlocks(withoutRetracted(markdown)));
}
