import MarkdownIt from "markdown-it";
import { plain } from "./inline.js";
import { type Section, sectionOf } from "./sections.js";

/** A sentence, a list item, a heading, a run of code or a quotation. */
export interface Passage {
  form: "sentence" | "item" | "task" | "label" | "code" | "quotation";
  text: string;
  section: Section;
}

const blocks = new MarkdownIt().disable(["inline", "reference"]);

// A quote looks ahead over all unmarked lines after it, which is quadratic. Past this many, its markers end it.
const MOST_UNMARKED_LINES = 10_000;
blocks.block.ruler.push(
  "end_of_quote",
  ({ env }) => {
    env.unmarkedLines = Number(env.unmarkedLines ?? 0) + 1;
    return Number(env.unmarkedLines) > MOST_UNMARKED_LINES;
  },
  { alt: ["blockquote"] },
);

/** No pattern ever sees a longer piece of text, which keeps the whole reading linear. */
const MAX_LINE = 1000;
const PIECE = new RegExp(`.{1,${MAX_LINE}}(?=\\s|$)|.{1,${MAX_LINE}}`, "gu");

const CODE_LINE =
  /^(?:>>>|\.\.\. |\$ |In \[\d|Out\[\d|Traceback \(|File "|at \S+ ?\(|(?:from [\w.]+ )?import [\w.*(]+(?:$|,| as )|(?:def|class|function|func|fn) \w+ ?[(:]|(?:const|let|var) \w+ =|return\b|raise \w|@[\w.]+(?:\(|$)|[\w.[\]'"]+ ?[-+|]?= ?\S|[\w.]+(?:Error|Exception|Warning): |[\w.]+\(.*[(),]$|['"][\w.-]+['"](?::|,$)|[)\]}]|[-=_^~]{4}|(?:SELECT|INSERT|UPDATE|ALTER|CREATE) )|[{[(]$|[)\]];$/;
const SENTENCE_END =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf|approx|\d)\.|\.\.)\s+(?=[^\sa-z])|(?<=\D\d{2,9}\.|\s\d\.|\?)\s+(?=[A-Z])|(?<=[。！？])/;

function looksLikeCode(line: string): boolean {
  const text = line.trim();
  const readsAsProse = /(?:\b[a-z]{2,20},? ){5}/i.test(text);
  if (readsAsProse) return /^[\w.]+(?:Error|Exception|Warning): /.test(text);
  return CODE_LINE.test(text) || (/^(?:\t| {4})/.test(line) && /[=(_]|:$/.test(text));
}

/** Templates keep their instructions in HTML comments. */
function withoutComments(text: string): string {
  const [first = "", ...rest] = text.split("<!--");
  const visible = rest.map((part) => (part.includes("-->") ? part.slice(part.indexOf("-->") + 3) : part));
  return first + visible.join("");
}

/** Splits at the ends of sentences, but not inside a code span or a quoted string. */
function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let isOpen = false;
  for (const part of text.split(SENTENCE_END)) {
    // "Which format? CSV or PDF?" is one question.
    const last = sentences.at(-1) ?? "";
    const listsChoices = last.endsWith("?") && /^.{1,20} or .{1,20}\?$/.test(part);
    sentences.push(isOpen || listsChoices ? `${sentences.pop()} ${part}` : part);
    if (part.split(/[`"“”]/).length % 2 === 0) isOpen = !isOpen;
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

/** The lines of a paragraph, with hard-wrapped ones joined and very long ones split. */
function linesOf(paragraph: string): string[] {
  const lines: string[] = [];
  for (const line of paragraph
    .split("\n")
    .flatMap((long) => (long.length > MAX_LINE ? (long.match(PIECE) ?? []) : long))) {
    const last = lines.at(-1) ?? "";
    const continues =
      last.length > 40 &&
      last.length + line.length < MAX_LINE &&
      /[\w,`]/.test(last.trimEnd().slice(-1)) &&
      /^ *[a-z`(]/.test(line) &&
      !looksLikeCode(last) &&
      !looksLikeCode(line);
    if (continues) lines[lines.length - 1] = `${last.trimEnd()} ${line.trim()}`;
    else if (line.trim()) lines.push(line);
  }
  return lines;
}

const tidy = (line: string): string => plain(line.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim()).trim();

/** Reads "Expected: the page opens", where a label and its text share a line. */
function splitLabel(text: string): { section: Section; rest: string } | undefined {
  const [, name = "", rest = ""] = /^([^:：]{2,40})(?:: |：)(.+)$/.exec(text) ?? [];
  const section = name && name.split(" ").length <= 4 ? sectionOf(name) : undefined;
  return section && { section, rest };
}

class Reader {
  readonly passages: Passage[] = [];
  private section: Section = "other";

  add(form: Passage["form"], text: string, section = this.section): void {
    const last = this.passages.at(-1);
    if (form === "code" && last?.form === "code") last.text += `\n${text}`;
    else if (text) this.passages.push({ form, text, section });
  }

  label(text: string): void {
    this.section = sectionOf(text) ?? "other";
    this.add("label", text.replace(/[:：]$/, ""));
  }

  line(raw: string, form: "sentence" | "item"): void {
    // An aside on a line of its own, such as an exporter's "(last modified by …)".
    if (/^\([a-z]+ [^()=]*\)$/.test(raw.trim())) return;
    if (form === "sentence" && looksLikeCode(raw)) {
      this.add("code", raw);
      return;
    }
    const text = tidy(raw);
    const labelled = splitLabel(text);
    const isBold = /^\*\*[^*]{1,80}\*\*:?$/.test(raw.trim());
    const isLabel = /[:：]$/.test(text) || (text.split(" ").length <= 3 && !/[.!]$/.test(text));

    if (labelled) this.prose(labelled.rest, form, labelled.section);
    else if (form === "sentence" && (isBold || (isLabel && sectionOf(text)))) this.label(text);
    else this.prose(text, form, this.section);
  }

  private prose(text: string, form: "sentence" | "item", section: Section): void {
    const box = /^\[[ xX]\] ?/.exec(text);
    if (box) this.add("task", text.slice(box[0].length), section);
    else if (form === "item" || /^[•・–] ?/.test(text))
      this.add("item", text.replace(/^[•・–] ?/, ""), section);
    else this.sentences(text, section);
  }

  private sentences(text: string, firstSection: Section): void {
    let section = firstSection;
    for (const sentence of sentencesOf(text)) {
      const labelled = splitLabel(sentence);
      section = labelled?.section ?? section;
      this.add("sentence", labelled?.rest ?? sentence, section);
    }
  }
}

/** Reads Markdown, and also the loose text that trackers export: labels for headings, code without fences. */
export function passagesOf(source: string): Passage[] {
  if (!source.trim()) return [];
  const reader = new Reader();
  const tokens = blocks.parse(withoutComments(source), {});
  let quotes = 0;
  let cells: string[] = [];

  for (const [index, { type, nesting, content }] of tokens.entries()) {
    const parent = tokens[index - 1]?.type;
    if (type.startsWith("blockquote")) quotes += nesting;
    else if (type === "tr_close") {
      reader.add("item", tidy(cells.join(" | ").slice(0, MAX_LINE)));
      cells = [];
    } else if (type === "fence") reader.add("code", content.trim());
    else if (parent === "td_open") cells.push(content);
    else if (!content || parent === "th_open") continue;
    else if (quotes > 2) reader.add("code", `>>> ${content}`);
    else if (quotes > 0) reader.add("quotation", content);
    else if (type === "code_block") for (const line of linesOf(content)) reader.line(`\t${line}`, "sentence");
    else if (parent === "heading_open" && content.length < 100) reader.label(tidy(content));
    else {
      const isItem = tokens[index - 2]?.type === "list_item_open";
      for (const [row, line] of linesOf(content).entries()) {
        reader.line(line, isItem && row === 0 ? "item" : "sentence");
      }
    }
  }
  return reader.passages;
}
