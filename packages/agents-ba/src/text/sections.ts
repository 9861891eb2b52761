import { isCriteriaHeading } from "@joan-agents/core/markdown";

/** What a part of a task is about, going by the heading or label above it. */
export type Section =
  | "criteria"
  | "expected"
  | "actual"
  | "steps"
  | "questions"
  /** What has no effect on the result: versions, a form's pledges, and what is out of scope. */
  | "aside"
  | "background"
  | "other";

const LABELS: [Section, RegExp][] = [
  ["criteria", /^(?:ac|criterion)$/],
  [
    "expected",
    /^(?:the )?(?:expected|desired|wanted)(?: \S+){0,2}$|^expectations?$|^what (?:did you expect|you expected|i expected|should happen|is the expected)|solution you.d like|^proposed behaviou?r$/,
  ],
  [
    "expected",
    /^(?:\S+ )?(?:esperad[oa]|attendu|atteso)s?$|^(?:erwartet|verwacht|ожидаем)\S*(?: \S+)?$|^(?:预期|期望|期待).{0,6}$/,
  ],
  [
    "actual",
    /^(?:the )?(?:actual|current|observed)(?: \S+){0,2}$|^what (?:actually )?happen(?:s|ed)\b|^(?:result|output|error|error message|traceback)$/,
  ],
  [
    "actual",
    /^(?:resultado|comporta\S+|comportement|résultat|risultato) (?:actual|atual|actuel|attuale|obt\S+|observ\S+)$|^(?:tatsächlich|aktuell|фактическ)\S*(?: \S+)?$|^(?:实际|実際).{0,6}$/,
  ],
  [
    "steps",
    /reprodu[ciz]|^repro\b|^steps$|^code sample|\bexample$|^mcve\b|^(?:pasos|passos|schritte|étapes|шаги)(?: |$)|[复重再][现現]/,
  ],
  ["questions", /^(?:open |outstanding |unresolved )?questions?$|^unknowns$|^to (?:be )?decided?$/],
  [
    "aside",
    /^(?:out of scope|not in scope|non.goals?|won.t do|workarounds?)$|alternatives|^(?:\S+ )?versions?$|^(?:your )?environment|^system (?:details|info)|^(?:os|operating system|browsers?|platforms?|installation)\b|^output of/,
  ],
  [
    "aside",
    /code of conduct|existing issue|^(?:pre-?(?:flight|requisites?|submission)|before (?:you )?(?:submit|post|fil)|validations?$|terms$|confirmations?$|type of )|^(?:are|would) you (?:willing|like to)/,
  ],
  ["background", /^(?:problem|context|background|motivation|why|rationale)$|related to a problem/],
  [
    "other",
    /^(?:(?:bug|problem|issue) )?(?:description|summary|report)$|^(?:user story|story|goal|notes?|screenshots?|answers?)$|^describe the|^additional (?:context|info)/,
  ],
];

/** The section that a label opens, or `undefined` when these words are no known label. */
export function sectionOf(label: string): Section | undefined {
  if (label.length > 70) return undefined;
  if (isCriteriaHeading(label)) return "criteria";
  const words = label.toLowerCase().replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
  return LABELS.find(([, pattern]) => pattern.test(words))?.[0];
}
