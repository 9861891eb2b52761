// What a person wrote now. Only this counts as a command, an answer or a criterion.
import { withoutRetracted } from "../markdown/retracted.js";
import { splitLines } from "../markdown/tree.js";
import { plainLine, withoutOriginal } from "./mail-quote.js";
import { withoutSignature } from "./mail-signature.js";

const AUTOMATIC =
  /^\W*(?:subject: )?(?:(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto-?reply| reply)?|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|resposta automática|automatisch antwoord|undeliverable|自動応答|自動返信|自动回复)(?: ?[:：\]]|\.?$)|delivery (?:has failed|status notification)|this (?:is an? |(?:e-?mail|message) (?:was|is) )auto(?:matic|mated|-?generated|-?reply))/imu;
const ABSENT =
  /\bI(?:.m| am| will be|.ll be) (?:currently |now )?(?:out of (?:the )?office|away|travell?ing|on (?:\w+ )?(?:leave|holiday|vacation))|\bich bin .{0,50}(?:nicht im (?:büro|haus)|abwesend|im urlaub|außer haus|nicht erreichbar)|\bje suis (?:actuellement )?(?:absent|en congé)|\b(?:estoy|estaré) (?:fuera de la oficina|de vacaciones)|\bsono (?:fuori (?:ufficio|sede)|in ferie)|\bik ben .{0,30}(?:afwezig|met vakantie)|不在にして/iu;
const ABOUT_ABSENCE =
  /\b(?:thanks?(?: you)? for (?:your|getting|reaching|contacting)|(?:I|will|.ll) (?:\w+ ){0,2}(?:return|be back|get back|respond|reply|answer)|my (?:return|absence)|(?:limited|no) access|urgent|(?:immediate|further) (?:assistance|help)|please (?:contact|call|reach|e-?mail)|not be (?:read|forwarded)|vielen dank für|dringend|rückkehr|weitergeleitet|urgen[ct]|retour|merci (?:de|pour) votre|gracias por su|regres)|^(?:hi|hello|dear|hallo|guten tag|bonjour|hola)\b.{0,30}$/i;
/** An automatic reply says what it is in its first lines. */
const OPENING_LENGTH = 400;

/** Sentence by sentence, because a person who is away may still answer. */
function withoutAbsenceNote(text: string): string {
  if (!ABSENT.test(text.slice(0, OPENING_LENGTH))) return text;
  const isNote = (sentence: string): boolean => {
    const plain = plainLine(sentence);
    const isAnswer = /^\d{1,2}[.):]|-(?:plan|split)\b|\b(?:but|so) (?!I|will|please)/i.test(plain);
    return !isAnswer && (ABSENT.test(plain) || ABOUT_ABSENCE.test(plain));
  };
  const sentences = text.split(/(?<=\D[.!?] |\d{4}\. |\n\r?\n|。)|(?<=\n)(?=\d|[-*@]|\p{Lu})/u);
  return sentences.filter((sentence) => !isNote(sentence)).join("");
}

/** Takes off the blank lines and rules that stood above what was cut. */
function joinLines(lines: string[]): string {
  const end = lines.findLastIndex((line) => /[^\s\\_*=—-]/.test(line)) + 1;
  return lines.slice(0, end).join("").trimEnd();
}

function withoutMailParts(text: string, cut: (lines: string[]) => string[]): string {
  const lines = splitLines(text);
  const kept = cut(lines);
  return kept.length === lines.length ? text : joinLines(kept);
}

/** A comment without quoted mail, signature, automatic reply, HTML comments and struck-out text. */
export function ownComment(body: string): string {
  const text = withoutMailParts(withoutRetracted(body), (lines) => withoutSignature(withoutOriginal(lines)));
  const opening = splitLines(text.slice(0, OPENING_LENGTH)).map(plainLine).filter(Boolean).slice(0, 2);
  return AUTOMATIC.test(opening.join("\n")) ? "" : withoutAbsenceNote(text);
}

/** A description without signature, HTML comments and struck-out text. Mail that it forwards is what it asks for. */
export function ownDescription(description: string): string {
  return withoutMailParts(withoutRetracted(description), withoutSignature);
}
