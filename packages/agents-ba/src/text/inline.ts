import { type Node, parseInline } from "@joan-agents/core/markdown";

/** Stands for a picture, which the rules cannot see. */
export const IMAGE = "[image]";

/** An image in HTML or in Jira's markup. */
const OTHER_IMAGE = /<img\b[^<>]*>|![\w .-]{1,80}\.(?:png|jpe?g|gif)(?:\|[^!]{0,80})?!/gi;

function write(nodes: Node[]): string {
  let line = "";
  for (const { type, text, markup, children } of nodes) {
    // `__init__` and `2*x*y` are code that nobody marked as such.
    const isCode = (type === "em" || type === "strong") && (markup === "__" || /[\w)]/.test(line.slice(-1)));
    if (type === "code_inline") line += `\`${text.replaceAll("`", "'")}\``;
    else if (type === "image") line += IMAGE;
    else line += isCode ? markup + write(children) + markup : text + write(children);
  }
  return line;
}

/** One line of Markdown as a reader sees it. Code spans keep their backticks. */
export function plain(markdown: string): string {
  const line = markdown.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim();
  return /[*_[`\\&~<!]/.test(line) ? write(parseInline(line.replace(OTHER_IMAGE, IMAGE))).trim() : line;
}

/** The text without its code spans, quoted strings and links, whose words are not the author's own. */
export function ownWords(text: string): string {
  return text.replace(/`[^`]*`|"[^"]*"|“[^“”]*”|https?:\/\/\S+/g, " ");
}

/** Cuts at a word, shows the cut, and never leaves a code span open. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(" ", length - 2);
  const cut = text.slice(0, space > length / 2 ? space : length - 2).replace(/[\uD800-\uDBFF,;:]$/, "");
  return `${cut}${cut.split("`").length % 2 === 0 ? "`" : ""}…`;
}

/** Plain text as inline Markdown: words that would be read as markup become code. */
export function markdown(text: string): string {
  return text.replace(/`[^`]*`|[^\s`"“”‘’]+/g, (word) => {
    if (word.startsWith("`") || !/\*|__|<\w|\\/.test(word)) return word;
    const end = word.search(/[.,;:?!]?$/);
    return `\`${word.slice(0, end)}\`${word.slice(end)}`;
  });
}

/** The author's words, in quotation marks that occur nowhere inside them. */
export function quote(text: string, length = 140): string {
  const inner = text
    .replace(/(?<!etc|\.)[.:,;。]$/, "")
    .replaceAll("“", "‘")
    .replaceAll("”", "’");
  return `“${markdown(shorten(inner, length))}”`;
}

/** What `quote` put into a text. */
export function quotesIn(text: string): string[] {
  return [...text.matchAll(/“([^“”]*)”/g)].map(([, inner = ""]) => inner);
}

/** Starts with a capital, unless the first word is code, and ends with a stop. */
export function asSentence(text: string): string {
  const capital = /^\p{Ll}+[ ,]/u.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.!?…。！？\p{sc=Han}\p{sc=Hiragana}]$/u.test(capital)
    ? capital
    : `${capital.replace(/[:,;]$/, "")}.`;
}
