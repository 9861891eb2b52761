// Finds what a mail client or server adds below a person's words. Where a line may be either, it is kept.
import { isAnnounced, plainLine } from "./mail-quote.js";

const DEVICE =
  /^_?(?:(?:sent (?:from|via|with|using)|get|envoyé (?:de|depuis)|enviado (?:desde|do|de)|inviato da|verzonden (?:vanaf|vanuit|met)|verstuurd vanaf|gesendet (?:von|mit)|von (?=.*gesendet)|отправлено с) ?(?:\S+ ){0,3}(?:i(?:phone|pad)|android|samsung|galaxy|pixel|huawei|blackberry|(?:smart)?phone|mobile|outlook|gmail|(?:yahoo|proton) ?mail|mail for)\b(?: ?[(<[].*| (?:for|pour|für|para) .*| gesendet|(?: \S+){0,2} (?:smartphone|device|e?mail)|[,.-].{0,40}(?:typos|brevity))?|\w+から送信|发自我的\s?\w+)[._]{0,2}$/iu;
const NOTIFICATION = /^(?:reply to this email directly|you are receiving this because)/i;
const SIGN_OFF =
  /^(?:(?:(?:with )?(?:best|kind|warm|warmest|many) |thanks (?:and|&) )?(?:regards|wishes|thanks)|best|cheers|thank you|br|(?:yours )?sincerely|yours(?: faithfully| truly)?|(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?|gru(?:ß|ss)|mfg|(?:bien )?cordialement|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente|cordiali saluti|met vriendelijke groet(?:en)?|с уважением)[,.!]?$/iu;
const NAME = /^\p{Lu}[\p{L}'’.-]*(?: (?:\p{Lu}[\p{L}'’.-]*|van|von|de|der|da|di)){0,4}(?:$| ?[,|·(–—-])/u;
const CONTACT = /[\w.+-]@[\w-]+\.\w|www\.|(?:\+|\b(?:tel|phone|mobile|[tm])\b\W{1,3})\d[\d ()./-]{7}/i;
const LIST_ITEM = /^(?:[-+>]\s|\d{1,2}[.):])/;
const MOST_SIGNATURE_LINES = 15;

const NOTICE =
  /^\W*(?:confidentiality (?:notice|note|statement)|(?:legal )?disclaimer|legal notice) ?(?:[:–—-].{0,200}(?:e-?mail|message|communication|information|confidenti)|:?$)|\bthis (?:e-?mail|message|communication|transmission)\b.{0,80}\b(?:is|are|may be|contains?)\b.{0,30}\b(?:confidential|privileged|intended (?:solely|only))|\b(?:not|other than) (?:the |an )?intended recipient|\b(?:received|reached)\b.{0,40}\b(?:in error|by mistake)\b.{0,120}\b(?:delete|notify|destroy|sender)|consider the environment before printing|\bregistered (?:in england|office:)|diese (?:e-?mail|nachricht).{0,60}vertraulich|nicht der richtige adressat|\b(?:ce (?:message|courriel)|cet e-?mail).{0,80}confidenti|\best[ea] (?:mensaje|correo|mensagem).{0,80}confidencia/i;

/** Names, titles and addresses have next to no words in lower case. */
function readsAsLabel(line: string): boolean {
  const words = line.split(" ").filter((word) => /^\p{Ll}{4,}[,.!?]?$/u.test(word));
  return words.length === 0 && !LIST_ITEM.test(line) && !/[。？?]|-plan\b/.test(line);
}

/** The line at which each paragraph starts. */
function paragraphStarts(lines: string[]): number[] {
  return lines.flatMap((line, at) => (line && !lines[at - 1] ? at : []));
}

/** Where the legal notices at the end start. */
function noticeStart(lines: string[]): number {
  let end = lines.length;
  for (const at of paragraphStarts(lines).slice(1).slice(-MOST_SIGNATURE_LINES).reverse()) {
    const text = lines.slice(at, Math.min(end, at + MOST_SIGNATURE_LINES)).join(" ");
    if (LIST_ITEM.test(text) || !NOTICE.test(text) || isAnnounced(lines, at)) break;
    end = at;
  }
  return end;
}

function isDelimiter(lines: string[], at: number, source = ""): boolean {
  if (NOTIFICATION.test(lines[at] ?? "")) return true;
  if (lines[at] !== "--" || lines.length - at > 2 * MOST_SIGNATURE_LINES) return false;
  // People also part their answers with two hyphens, or underline a heading. A mail client puts a space after them.
  const below = lines.slice(at + 1).filter(Boolean);
  const [next = ""] = below;
  const isUnderline = Boolean(lines[at - 1]) && !source.includes("-- ") && !readsAsLabel(next);
  return !isUnderline && !LIST_ITEM.test(next) && !below.some((line) => /^#+ /.test(line));
}

/** Whether the rest is a sign-off with a name, or a name with ways to reach it. */
function opensSignature(lines: string[], at: number): boolean {
  const [first = "", ...rest] = lines.slice(at).filter(Boolean);
  if (!lines[at] || isAnnounced(lines, at)) return false;
  const isShort = (line: string): boolean =>
    readsAsLabel(line) || (line.split(" ").length <= 4 && /^[\p{L} ,|&]+$/u.test(line));
  if (SIGN_OFF.test(first)) {
    const [name = "", ...details] = rest;
    return NAME.test(name) && readsAsLabel(name) && details.every(isShort);
  }
  const block = [first, ...rest];
  const hasContact = block.some((line) => CONTACT.test(line));
  return !lines[at - 1] && NAME.test(first) && readsAsLabel(first) && hasContact && rest.every(isShort);
}

/** The lines of a message without its signature and legal notices. A postscript is kept. */
export function withoutSignature(source: string[]): string[] {
  const written = source.filter((line) => !DEVICE.test(plainLine(line)));
  const all = written.map(plainLine);
  const afterCode = all.findLastIndex((line) => /^(?:```|~~~)/.test(line)) + 1;
  const firstWords = Math.max(afterCode, all.findIndex(Boolean) + 1);
  const delimiter = all.findIndex((_, at) => at >= firstWords && isDelimiter(all, at, written[at]));
  const body = delimiter < 0 ? all : all.slice(0, delimiter);
  const end = Math.max(afterCode, noticeStart(body));
  const postscript = body.findIndex((line, at) => at < end && /^p\.? ?s\b/i.test(line));
  const lines = body.slice(0, postscript < 0 ? end : postscript);
  const earliest = Math.max(firstWords, lines.length - MOST_SIGNATURE_LINES);
  const start = lines.findIndex((_, at) => at >= earliest && opensSignature(lines, at));
  return written.slice(0, end).filter((_, at) => start < 0 || at < start || at >= lines.length);
}
