// Parsing a task blocks the process, and its cost depends on the Markdown's structure far more than on its length.

const MAX_BYTES = 2 ** 20;
const MAX_MARKS = 20_000;

/** What can open a block or a span: a line, a list's or a quote's marker, a table's cell, emphasis, code or a link. */
const MARK = /\n|\r(?!\n)|[-+.)](?=[ \t]+(?:[-+*>]|\d{1,9}[.)])[ \t])|[*~`[<>|\\&]|(?<![a-z\d])_/gi;

/** For messages. */
export const TEXT_LIMITS = `1 MiB, or ${MAX_MARKS.toLocaleString("en")} lines and Markdown marks`;

/** Whether these texts are together too much to read. It parses nothing, and stops counting at the limit. */
export function exceedsLimits(texts: readonly string[]): boolean {
  if (texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) > MAX_BYTES) return true;
  let marks = texts.length;
  for (const text of texts) {
    for (const _mark of text.matchAll(MARK)) if (++marks > MAX_MARKS) return true;
  }
  return marks > MAX_MARKS;
}
