/** No pattern ever sees a longer piece of text, which keeps the whole reading linear. */
const MAX_LINE = 1000;
const PIECE = new RegExp(`.{1,${MAX_LINE}}(?=\\s|$)|.{1,${MAX_LINE}}`, "gu");

const CODE_LINE =
  /^(?:>>>|\.\.\. |\$ |In \[\d|Out\[\d|Traceback \(|File "|at \S+ ?\(|(?:from [\w.]+ )?import [\w.*(]+(?:$|,| as )|(?:def|class|function|func|fn) \w+ ?[(:]|(?:const|let|var) \w+ =|return\b|raise \w|@[\w.]+(?:\(|$)|[\w.[\]'"]+ ?[-+|]?= ?\S|[\w.]+(?:Error|Exception|Warning): |[\w.]+\(.*[(),]$|['"][\w.-]+['"](?::|,$)|[)\]}]|[-=_^~]{4}|(?:SELECT|INSERT|UPDATE|ALTER|CREATE) )|[{[(]$|[)\]];$/;
const SENTENCE_END =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf|approx|\d)\.|\.\.)\s+(?=[^\sa-z])|(?<=\D\d{2,9}\.|\s\d\.|\?)\s+(?=[A-Z])|(?<=[。！？])/;

/** Whether a line is code or output that nobody put in a fence. */
export function looksLikeCode(line: string): boolean {
  const text = line.trim();
  const readsAsProse = /(?:\b[a-z]{2,20},? ){5}/i.test(text);
  if (readsAsProse) return /^[\w.]+(?:Error|Exception|Warning): /.test(text);
  return CODE_LINE.test(text) || (/^(?:\t| {4})/.test(line) && /[=(_]|:$/.test(text));
}

/** Splits at the ends of sentences, but not inside a code span or a quoted string. */
export function sentencesOf(text: string): string[] {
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
export function linesOf(paragraph: string[]): string[] {
  const lines: string[] = [];
  for (const line of paragraph.flatMap((long) =>
    long.length > MAX_LINE ? (long.match(PIECE) ?? []) : long,
  )) {
    const last = lines.at(-1) ?? "";
    const continues =
      last.length > 40 &&
      last.length + line.length < MAX_LINE &&
      /[\w,`]/.test(last.trimEnd().slice(-1)) &&
      /^ *[a-z`(]/.test(line) &&
      !/^ *(?:given|when|then)\b/.test(line) &&
      !looksLikeCode(last) &&
      !looksLikeCode(line);
    if (continues) lines[lines.length - 1] = `${last.trimEnd()} ${line.trim()}`;
    else if (line.trim()) lines.push(line);
  }
  return lines;
}
