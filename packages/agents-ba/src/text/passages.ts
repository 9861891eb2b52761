import { type Node, parseBlocks } from "@joan-agents/core/markdown";
import { plain } from "./inline.js";
import { linesOf, looksLikeCode, sentencesOf } from "./lines.js";
import { type Section, sectionOf } from "./sections.js";

/** A sentence, a list item, an item with an empty or a ticked box, a heading or a run of code. Quotations are left out. */
export interface Passage {
  form: "sentence" | "item" | "box" | "ticked" | "label" | "code";
  text: string;
  section: Section;
  /** The heading or label above it. */
  label: string;
  /** Equal for the sentences of one line. */
  line: number;
}

/** A label in bold or with a colon ranks below every heading. */
const LABEL_RANK = 7;
/** A bullet that is no Markdown, or the number of an answer. */
const LOOSE_MARKER = /^(?:[•・–]|[QA]?\d: )/;

/** Reads "Expected: the page opens", where a label and its text share a line. */
function splitLabel(text: string): { section: Section; rest: string } | undefined {
  const [, name = "", rest = ""] = /^([^:：]{2,40})(?:: |：)(.+)$/.exec(text) ?? [];
  const section = name && name.split(" ").length <= 4 ? sectionOf(name) : undefined;
  return section && { section, rest };
}

class Reader {
  readonly passages: Passage[] = [];
  private heading = { section: "other" as Section, label: "", rank: LABEL_RANK };
  private lineCount = 0;

  constructor(private readonly lines: string[]) {}

  blocks(nodes: Node[], isItem = false): void {
    for (const [index, node] of nodes.entries()) {
      const { type, text, source, children, lines } = node;
      if (type === "fence") this.add("code", text.trim());
      else if (type === "code_block") this.paragraph(text.replace(/^/gm, "\t"));
      else if (type === "paragraph") this.paragraph(source, isItem && index === 0);
      else if (type === "heading") this.headingOrItem(node);
      else if (type === "tr") this.paragraph(children.map((cell) => cell.source).join(" | "), true);
      else if (this.lines[lines[0]]?.startsWith(">>>") && type === "blockquote")
        this.add("code", this.lines.slice(...lines).join("\n"));
      else if (type !== "blockquote" && type !== "thead") this.blocks(children, type === "list_item");
    }
  }

  private add(form: Passage["form"], text: string, section = this.heading.section): void {
    const last = this.passages.at(-1);
    if (form === "code" && last?.form === "code") last.text += `\n${text}`;
    else if (text)
      this.passages.push({ form, text, section, label: this.heading.label, line: this.lineCount });
  }

  private label(text: string, rank: number): void {
    const label = text.replace(/[:：]$/, "");
    const known = sectionOf(label);
    // Criteria are often grouped under labels of their own.
    const isFirst = this.passages.at(-1)?.form === "label" && rank === LABEL_RANK;
    const isGroup = !known && this.heading.section === "criteria" && (rank > this.heading.rank || isFirst);
    this.heading = isGroup
      ? { section: "criteria", label, rank: Math.min(this.heading.rank, rank - 1) }
      : { section: known ?? "other", label, rank };
    this.add("label", label);
  }

  /** Jira numbers a list with `#`, which Markdown reads as a heading. */
  private headingOrItem({ markup, source, lines: [start, end] }: Node): void {
    if (source.length > 150 || source.includes("\n")) {
      this.paragraph(source, markup === "#");
      return;
    }
    const last = this.passages.at(-1)?.form;
    const opensList =
      this.lines[end]?.startsWith("# ") || (last === "label" && this.heading.rank === LABEL_RANK);
    const continuesList = last === "item" && this.lines[start - 1]?.startsWith("#");
    const isItem = (continuesList || (markup === "#" && opensList)) && !sectionOf(plain(source));
    if (isItem) this.line(source, "item");
    else this.label(plain(source), markup.length);
  }

  private paragraph(source: string, isItem = false): void {
    for (const [row, line] of linesOf(source.split("\n")).entries())
      this.line(line, isItem && row === 0 ? "item" : "sentence");
  }

  private line(raw: string, form: "sentence" | "item"): void {
    this.lineCount++;
    // An aside on a line of its own, such as an exporter's "(last modified by …)".
    if (/^\([a-z]+ [^()=]*\)$/.test(raw.trim())) return;
    const text = plain(raw);
    const labelled = splitLabel(text);
    const isBold = /^(\*\*?)[^*]{1,80}\1:?$/.test(raw.trim()) && !text.endsWith(".");
    const isShort = /[:：]$/.test(text) || (text.split(" ").length <= 3 && !/[.!]$/.test(text));

    if (form === "item") this.item(labelled?.rest ?? text, labelled?.section);
    else if (looksLikeCode(raw)) this.add("code", raw);
    else if (/^h[1-6]\. /.test(text)) this.label(text.slice(4), LABEL_RANK);
    else if (LOOSE_MARKER.test(text)) this.item(text.replace(LOOSE_MARKER, "").trim());
    else if ((isBold && !labelled) || (isShort && sectionOf(text) && !labelled)) this.label(text, LABEL_RANK);
    else this.sentences(text);
  }

  private item(text: string, section?: Section): void {
    const box = /^\[[ xX]?\] ?/.exec(text)?.[0];
    this.add(!box ? "item" : /x/i.test(box) ? "ticked" : "box", text.slice(box?.length), section);
  }

  private sentences(text: string): void {
    let { section } = this.heading;
    for (const sentence of sentencesOf(text)) {
      const labelled = splitLabel(sentence);
      section = labelled?.section ?? section;
      this.add("sentence", labelled?.rest ?? sentence, section);
    }
  }
}

/** Reads Markdown, and also the loose text that trackers export: labels for headings, code without fences. */
export function passagesOf(markdown: string): Passage[] {
  const source = markdown.replace(/^\{(?:code|noformat)(?::[^}\n]{0,80})?\}/gm, "```");
  const reader = new Reader(source.split(/\r\n?|\n/));
  reader.blocks(parseBlocks(source, { tables: true }));
  return reader.passages;
}
