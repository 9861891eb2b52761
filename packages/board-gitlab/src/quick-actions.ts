// GitLab runs a line such as `/close` in a note or description, with the rights of whoever posts it.

/** Any word counts, since each version adds actions. A path such as `/api/users` is not an action. */
const ACTION = /^\/[\p{L}\p{N}_-]+(?![\p{L}\p{N}_/-])/u;
const OPENS_FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const CLOSES_FENCE = /^ {0,3}(`{3,}|~{3,})[ \t]*$/;
/** HTML, GitLab's `>>>` quotes and fences inside lists: after these, parsers disagree on what is code. */
const AMBIGUOUS = /^\s*(?:<|>>>)|^\s+(?:```|~~~)/;

/**
 * The same Markdown, in which no line is a quick action. It renders alike and has the same fingerprint, and escaping
 * it again changes nothing. A line gets a backslash, or a space where it may be code and a backslash would show.
 * Only a fenced block that every parser sees as one is left alone.
 */
export function escapeQuickActions(markdown: string): string {
  let fence: string | undefined;
  let isAmbiguous = false;
  let mayBeCodeSpan = false;

  function escapeLine(line: string): string {
    if (fence) {
      if (CLOSES_FENCE.exec(line)?.[1]?.startsWith(fence)) fence = undefined;
      return line;
    }
    const prefix = isAmbiguous || mayBeCodeSpan ? " " : "\\";
    isAmbiguous ||= AMBIGUOUS.test(line);
    fence = isAmbiguous ? undefined : OPENS_FENCE.exec(line)?.[0];
    mayBeCodeSpan = !fence && /[^ \t]/.test(line) && (mayBeCodeSpan || line.includes("`"));
    return ACTION.test(line) ? prefix + line : line;
  }

  // GitLab deletes each carriage return first, which would join the two sides of one into a new line.
  return markdown
    .split(/\r\n?|\n/)
    .map(escapeLine)
    .join("\n");
}
