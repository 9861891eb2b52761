/** What a part of a task is about, going by the heading or label above it. */
export type Section =
  | "criteria"
  | "expected"
  | "actual"
  | "steps"
  | "questions"
  | "excluded"
  | "environment"
  | "summary"
  | "other";

const LABELS: [Section, RegExp][] = [
  [
    "criteria",
    /^(?:acs?|requirements|definition of done|dod|done when|success criteria|criteria)$|acceptance (?:criteri|tests?)|akzeptanzkriterien|abnahmekriterien|critères d.acceptation|cri\S+ de aceit?|criterios de aceptación|критерии при[её]мки|验收标准|受け入れ(?:条件|基準)/,
  ],
  [
    "expected",
    /^(?:the )?(?:expected|desired|wanted)(?: \S+){0,2}$|^expectations?$|^what (?:did you expect|you expected|i expected|should happen)|solution you.d like|^proposed (?:solution|fix|change|behaviou?r)$/,
  ],
  [
    "actual",
    /^(?:the )?(?:actual|current|observed)(?: \S+){0,2}$|^what happen(?:s|ed)\b|^(?:result|output|error|error message|traceback)$/,
  ],
  ["steps", /reproduc|^repro\b|^steps$|^code sample|\bexample$|^mcve\b/],
  ["questions", /^(?:open |outstanding |unresolved )?questions?$|^unknowns$|^to (?:be )?decided?$/],
  ["excluded", /^(?:out of scope|not in scope|non.goals?|won.t do)$|alternatives/],
  [
    "environment",
    /^(?:\S+ )?versions?$|^(?:your )?environment|^system (?:details|info)|^(?:os|operating system|browser|platform|installation)\b|^output of/,
  ],
  [
    "summary",
    /^(?:(?:bug|problem|issue) )?(?:description|summary|report)$|^(?:problem|context|background|user story|story|goal|notes?|screenshots?)$|^describe the|^additional (?:context|info)/,
  ],
];

/** The section that a label opens, or `undefined` when these words are no known label. */
export function sectionOf(label: string): Section | undefined {
  if (label.length > 60) return undefined;
  const words = label.toLowerCase().replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
  return LABELS.find(([, pattern]) => pattern.test(words))?.[0];
}
