// Tells what an author wrote from what an issue form or a template put there.
import type { Line } from "../text/lines.js";
import { ownWords, wordsOf } from "../text/words.js";

/** A value that the author has yet to fill in. */
export const PLACEHOLDER =
  /(?<!\b(?:a|the|this|that) )\b(?:TB[DCA]|tb[dc]|TODO(?!s| (?:list|item|comment|app|column))|FIXME|XXXX?)\b|\b[Tt]o be (?:decided|determined|defined|confirmed)\b|(?<!\S)\?{3,}|\b[Ll]orem ipsum\b/;

/** The words of GitHub's stock templates, and slots such as `[insert criterion]`. */
const TEMPLATE =
  /^a clear and concise description|^(?:please )?(?:describe|explain) (?:the|what|your|how)\b|^(?:if applicable, add|add any other context)|^steps to reproduce the behaviou?r:|[[<{](?:insert|describe|enter|your|fill|type of|some|criterion|e\.g\.) [^\]>}]{1,40}[\]>}]|^as an? [[<{]|^(?:go to|click on|scroll down to) '\.{3,4}'|^(?:criteri(?:on|a)|step|item) (?:\d|one|two|three)\.?$/i;

/** What forms put in a field that was left empty. */
const BLANK = /^(?:no response|n\/?a|none|see error|\P{L}{0,3})\.?$/iu;

/** A form makes its reporter promise things in the first person, as in "I have searched the issues". */
const PLEDGE = /^(?:yes, )?I(?:['’](?:ve|m|d))? (?!can\b|see\b|get\b)/i;

export const isTemplate = (text: string): boolean => TEMPLATE.test(ownWords(text));

const isEmpty = ({ text }: Line): boolean =>
  text.length < 200 && (BLANK.test(ownWords(text)) || isTemplate(text));

export const isBox = ({ form }: Line): boolean => form === "box" || form === "ticked";

/** Whether the description is a form with fields to type in, and nothing was typed in any. */
function isEmptyForm(lines: Line[]): boolean {
  const fields = lines.filter((line, index) => {
    const next = lines[index + 1];
    return line.form === "label" ? !next || next.form === "label" : !isBox(line);
  });
  const isTyped = (line: Line): boolean =>
    line.form !== "label" && line.section !== "aside" && !isEmpty(line) && wordsOf(line.text).length > 2;
  return fields.some((line) => line.form === "label" || isEmpty(line)) && !fields.some(isTyped);
}

/** Whether the boxes under one label came with the form. */
function areStock(boxes: Line[], formIsEmpty: boolean): boolean {
  const [{ label, section } = { label: "", section: "other" }] = boxes;
  const allTicked = boxes.every(({ form }) => form === "ticked");
  const hasPledge = boxes.some(({ text }) => PLEDGE.test(ownWords(text)));
  // Forms also put their own boxes under "Requirements" and "Definition of done".
  const isGeneral = /^\W*(?:requirements|definition of done|DoD)\W*$/i.test(label);
  if (section === "criteria") return (hasPledge && allTicked) || (isGeneral && formIsEmpty);
  const areOptions = label.endsWith("?") || boxes.every(({ text }) => wordsOf(text).length <= 2);
  return formIsEmpty || allTicked || hasPledge || areOptions;
}

/** The lines without a form's stock boxes and empty fields. A template's words stay where they stand for a criterion. */
export function withoutStockText(lines: Line[]): Line[] {
  const groups = new Map<string, Line[]>();
  for (const box of lines.filter(isBox)) {
    const group = groups.get(box.label) ?? [];
    group.push(box);
    groups.set(box.label, group);
  }
  const formIsEmpty = isEmptyForm(lines);
  const stock = new Set([...groups.values()].filter((boxes) => areStock(boxes, formIsEmpty)).flat());
  const isSlot = (line: Line): boolean => line.section === "criteria" && isTemplate(line.text);
  return lines.filter(
    (line) => !stock.has(line) && (line.form === "label" || isSlot(line) || !isEmpty(line)),
  );
}
