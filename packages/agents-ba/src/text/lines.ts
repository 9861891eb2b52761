// Reads the structure of a description: its labels, lists, boxes and code. The words of each line stay as written.
import { type Node, parseBlocks, splitLines } from "@joan-agents/core/markdown";
import { type Section, sectionOf } from "./sections.js";
import { sentencesOf } from "./words.js";

/** A line of a paragraph, a list item, a row of a table, a label, or a whole block of code or quoted text. */
export interface Line {
  form: "text" | "bullet" | "item" | "box" | "ticked" | "label" | "code" | "quote";
  /** Inline Markdown, without a list's marker or a label that shares the line. */
  text: string;
  section: Section;
  /** The heading or label above it. */
  label: string;
}

/** No pattern ever sees more of a line, which keeps the work in proportion to the text's length. */
const MAX_LINE_LENGTH = 2000;
/** A label in bold or with a colon ranks below every heading. */
const LABEL_RANK = 7;

const BOX = /^\\?\[([ xX]?)\\?\] ?/;
const BOLD_LINE = /^(\*\*?|__)[^*]{0,80}(?:[^*.]|\? [^*]{1,30}\.)\1:?$/;
const LABELLED = /^[*_]{0,2}([^:：*_]{2,40})[*_]{0,2}(?::[*_]{0,2} |：) *(\S.*)$/;
/** Code that nobody put in a fence: a prompt, a traceback, an assignment, a call, or a line that opens a block. */
const UNFENCED_CODE =
  /^(?:>>>|\$ |Traceback \(|[\w.]+(?:Error|Exception): |[\w.]+ = \S|[\w.]+\(.*\);?$)|(?:\{|\w\([^ ]*\):)$/;
const JIRA_HEADING = /^h[1-6]\. /;
const JIRA_FENCE = /^\{(?:code|noformat)(?::[^}\n]{0,80})?\}/gm;

/** Reads "Expected: the page opens", where a label and its text share a line. */
function splitLabel(text: string): Pick<Line, "label" | "section" | "text"> | undefined {
  const [, label = "", rest = ""] = LABELLED.exec(text) ?? [];
  const section = label.split(" ").length <= 4 ? sectionOf(label) : undefined;
  return section && { label, section, text: rest };
}

/** The lines of a paragraph. One that was wrapped in the middle of a sentence is joined to the next. */
function unwrap(paragraph: string): string[] {
  return paragraph
    .replace(/(?<=[^\n]{40}[\p{L}\p{N},`]) *\n *(?!given |when |then )(?=[\p{Ll}`(])/gu, " ")
    .split("\n")
    .map((line) => line.trim().replace(/\\$/, "").slice(0, MAX_LINE_LENGTH))
    .filter(Boolean);
}

class Reader {
  readonly lines: Line[] = [];
  private heading = { section: "other" as Section, label: "", rank: LABEL_RANK };

  constructor(private readonly source: string[]) {}

  blocks(nodes: Node[]): void {
    for (const node of nodes) {
      const { type, text, source, markup, children, lines } = node;
      if (type === "fence") this.add("code", text.trim());
      else if (type === "blockquote") this.quote(this.source.slice(...lines).join(""));
      else if (type === "paragraph" || type === "code_block") this.paragraph(source || text);
      else if (type === "heading") this.headingOrItem(node);
      else if (type === "tr") this.item("item", children.map((cell) => cell.source).join(" | "));
      else if (type === "list_item" && children[0]?.type === "paragraph") {
        const [first = "", ...rest] = unwrap(children[0].source);
        this.item(/[.)]/.test(markup) ? "item" : "bullet", first);
        for (const line of rest) this.line(line);
        this.blocks(children.slice(1));
      } else if (type !== "thead") this.blocks(children);
    }
  }

  private add(form: Line["form"], text: string, labelled?: Partial<Line>): void {
    const { section, label } = this.heading;
    if (text) this.lines.push({ form, text, section, label, ...labelled });
  }

  private label(text: string, rank: number): void {
    const label = text.replace(/^[*_]{1,2}|[*_:：]{1,4}$/g, "");
    const known = sectionOf(label);
    // Criteria are often grouped under labels of their own.
    const isFirst = this.lines.at(-1)?.form === "label" && rank === LABEL_RANK;
    const isGroup = !known && this.heading.section === "criteria" && (rank > this.heading.rank || isFirst);
    this.heading = isGroup
      ? { section: "criteria", label, rank: Math.min(this.heading.rank, rank - 1) }
      : { section: known ?? "other", label, rank };
    this.add("label", label);
  }

  /** Jira numbers a list with `#`, which Markdown reads as a heading. */
  private headingOrItem({ markup, source, lines: [start, end] }: Node): void {
    const last = this.lines.at(-1)?.form;
    const opensList =
      this.source[end]?.startsWith("# ") || (last === "label" && this.heading.rank === LABEL_RANK);
    const continuesList = last === "item" && this.source[start - 1]?.startsWith("#");
    if ((continuesList || (markup === "#" && opensList)) && !sectionOf(source)) this.item("item", source);
    else if (source.length > 150 || source.includes("\n")) this.paragraph(source);
    else this.label(source, markup.length);
  }

  /** Markdown reads a Python prompt as three levels of quote. */
  private quote(text: string): void {
    this.add(text.startsWith(">>>") ? "code" : "quote", text);
  }

  private paragraph(source: string): void {
    for (const line of unwrap(source)) this.line(line);
  }

  private line(text: string): void {
    const isShort = /[:：][*_]{0,2}$/.test(text) || (text.split(" ").length <= 3 && !/[.!]$/.test(text));
    const isLabel = (BOLD_LINE.test(text) || (isShort && sectionOf(text))) && !splitLabel(text);
    if (isLabel || JIRA_HEADING.test(text)) this.label(text.replace(JIRA_HEADING, ""), LABEL_RANK);
    else if (/^[•・]/.test(text)) this.item("bullet", text.slice(1).trim());
    else if (UNFENCED_CODE.test(text) && this.heading.section !== "criteria") this.add("code", text);
    else this.fields(text);
  }

  /** One line can hold several fields, as in "Steps: sign in. Expected: the dashboard opens." */
  private fields(text: string): void {
    for (const [index, sentence] of sentencesOf(text).entries()) {
      const labelled = splitLabel(sentence);
      const last = this.lines.at(-1);
      if (labelled || index === 0 || !last) this.add("text", sentence, labelled);
      else last.text += ` ${sentence}`;
    }
  }

  private item(form: "bullet" | "item", line: string): void {
    const [box = "", tick = ""] = BOX.exec(line) ?? [];
    const text = line.slice(box.length, MAX_LINE_LENGTH);
    if (box) this.add(tick.trim() ? "ticked" : "box", text);
    else this.add(form, text, splitLabel(text));
  }
}

/** Reads Markdown, and also the loose text that trackers export, which has labels in place of headings. */
export function linesOf(markdown: string): Line[] {
  const source = markdown.replace(JIRA_FENCE, "```");
  const reader = new Reader(splitLines(source));
  reader.blocks(parseBlocks(source, { tables: true }));
  return reader.lines;
}
