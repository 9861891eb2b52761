// Finds the earlier message that a mail client appends to a reply, so that it cannot approve, command or answer.
// The library for this, email-reply-parser, left a quoted `@approve-plan` in the reply.
import { splitLines } from "../markdown/tree.js";

const SEPARATOR =
  /^(?:[-_=]{2,} ?)?(?:original (?:message|mail|appointment)|(?:begin )?forwarded message|reply message|ursprüngliche nachricht|original-?nachricht|weitergeleitete nachricht|message d.origine|message (?:original|transféré)|mensaje (?:original|reenviado)|messaggio originale|mensagem original|oorspronkelijk bericht|ursprungligt meddelande|исходное сообщение|原始邮件|元のメッセージ)(?: ?[-_=]{2,}|:)$|^\W*(?:please )?(?:reply|type your reply|write) above this line|^\S+ left a comment \(\S+#\d+\)$/iu;

/** A title between dashes, as in "--- Original message ---". People also head their own notes like this. */
const FRAMED = /^[-_=]{2,} ?\p{L}.*[^-_=][-_=]{2,}$/u;
const NAMES_ORIGINAL =
  /ori?y?[gj]inal|oprindelig|opprinnelig|původní|alkuperäinen|eredeti|原邮件|원본| wrote /iu;

const FROM = /^(?:from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|送信者|보낸 사람) ?[:：]/iu;
const SENT =
  /(?:^|\s)(?:sent|date|gesendet|datum|envoyé|enviad[oa](?: el| em)?|fecha|inviato|data|verzonden|skickat|sendt|wysłano|отправлено|дата|发送时间|日期|送信日時|日時|보낸 날짜) ?[:：].{0,40}\d/iu;
const REPLY_SUBJECT = /[:：] ?(?:(?:re|aw|fwd?|wg|sv|antw|回复) ?[:：]|\[)/iu;
const HEADER = /^[\p{L} -]{1,20}[:：]/u;
const HEADER_LINES = 6;

const ADDRESS = /[\w.+-]@[\w-]+\.\w/;
const TIME = /\d[:.h]\d\d\b/;
const YEAR = /(?<!\d)20\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d/;
const WROTE =
  /(?:wrote|writes|said|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|kirjoitti|пишет|написал|写道|寫道|書きました|のメール|작성).{0,120}[:：]$/iu;
/** An address in angle brackets. GitHub hides most of it behind asterisks. */
const SENDER = /@[\w.-]+ ?>/;
const ENDS_IN_SENDER = /@[\w.-]+>\)? ?[:：]$/;
const GROUPWISE = /^>>> .+ >>>$/;
const OPENS_ATTRIBUTION = /^(?:on|am|le|el|il|em|op|den|dne|w dniu|20\d\d)\b/i;

/** The start of a line, without the markup and direction marks that converting mail to Markdown adds. */
function plainLine(line: string): string {
  return line
    .slice(0, 400)
    .replace(/\[([^[\]]*)\]\(mailto:[^()]*\)/g, "$1")
    .replaceAll("&gt;", ">")
    .replace(/[*\\\p{Bidi_Control}]/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^_([^_].*)_$/, "$1");
}

const isQuoted = (line: string): boolean => line.startsWith(">");
const isDated = (line: string): boolean => TIME.test(line) && YEAR.test(line);

/** Whether what starts here is the text that the line above announces, as in "The footer is to say:". */
function isAnnounced(lines: string[], at: number): boolean {
  const above = lines.slice(Math.max(0, at - 3), at).findLast(Boolean) ?? "";
  return /[:：]$|^#/.test(above);
}

/** Whether a line has the shape of a mail's or a comment's header, in any language. It only puts an approval in doubt. */
export function mayOpenOriginal(source: string): boolean {
  const line = plainLine(source);
  const isHeader = SENDER.test(line) || isDated(line) || FROM.test(line) || FRAMED.test(line);
  return (
    isHeader || /[:：]$|^auto\w*[ -]?reply:|\b(?:commented|added a comment)\b|<(?:div|details)\b/i.test(line)
  );
}

function isSeparator(line: string): boolean {
  if (GROUPWISE.test(line)) return isDated(line);
  return !isQuoted(line) && (SEPARATOR.test(line) || (FRAMED.test(line) && NAMES_ORIGINAL.test(line)));
}

/** A sender alone is not enough: people also describe the mail that a feature is to send. */
function opensHeaders(lines: string[], at: number): boolean {
  const first = lines[at] ?? "";
  if (!HEADER.test(first)) return false;
  const following = lines.slice(at + 1, at + HEADER_LINES).filter((line) => HEADER.test(line));
  const headers = [first, ...following];
  const isReply = headers.some((line) => REPLY_SUBJECT.test(line));
  if (!isReply && isAnnounced(lines, at)) return false;
  if (FROM.test(first)) {
    const isMail = ADDRESS.test(first) || headers.length > 3;
    const isSent = headers.some((line) => SENT.test(line) && (isMail || TIME.test(line)));
    const isAddressed = SENDER.test(first) && following.some((line) => SENDER.test(line));
    if (isSent || isAddressed || (isReply && (ADDRESS.test(first) || headers.length > 2))) return true;
  }
  // In any other language or order: a sender, a time and a subject.
  const hasBoth = headers.some((line) => ADDRESS.test(line)) && headers.some(isDated);
  const opensWithOne = ADDRESS.test(first) || isDated(first);
  return hasBoth && opensWithOne && (isReply || headers.length > 3) && headers.length > 2;
}

/** People write "As Sam wrote in 2026:" too, so a verb needs more beside it. A sender with a time needs no verb. */
function isAttribution(line: string): boolean {
  if (ENDS_IN_SENDER.test(line) || (/[:：]$/.test(line) && SENDER.test(line) && isDated(line))) return true;
  const hasDate = OPENS_ATTRIBUTION.test(line) ? YEAR.test(line) || TIME.test(line) : isDated(line);
  return WROTE.test(line) && (hasDate || SENDER.test(line));
}

/** How many lines "On {date}, {sender} wrote:" takes from here. Clients wrap it. */
function attributionLength(lines: string[], at: number): number {
  const [first = "", second = ""] = lines.slice(at, at + 2);
  if (isAttribution(first)) return 1;
  const mayWrap = OPENS_ATTRIBUTION.test(first) && YEAR.test(first) && !isAttribution(second);
  const wrapsAtAddress = OPENS_ATTRIBUTION.test(first) && YEAR.test(first) && /^<?\S+@/.test(second);
  return (mayWrap || wrapsAtAddress) && isAttribution(`${first} ${second}`) ? 2 : 0;
}

/** The line at which an original without `>` marks starts. One that has them is a Markdown quote already. */
function startOfOriginal(lines: string[]): number | undefined {
  let inCode = false;
  for (const [at, line] of lines.entries()) {
    if (/^(?:```[^`]*$|~~~)/.test(line)) inCode = !inCode;
    if (inCode) continue;
    if (isSeparator(line)) return at;
    if (isQuoted(line)) continue;
    if (opensHeaders(lines, at)) return at;
    const length = attributionLength(lines, at);
    const next = lines.slice(at + length, at + length + 4).find(Boolean);
    if (length > 0 && next && !isQuoted(next)) return at;
  }
  return undefined;
}

/** A comment with the mail that it quotes marked as a Markdown quote. No word is removed. */
export function withMailQuoted(body: string): string {
  const lines = splitLines(body);
  const start = startOfOriginal(lines.map(plainLine));
  return start === undefined ? body : lines.map((line, at) => (at < start ? line : `> ${line}`)).join("");
}
