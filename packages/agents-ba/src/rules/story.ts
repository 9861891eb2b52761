/** The parts of "As a {role}, I want {wish}, so that {benefit}". */
export interface Story {
  /** With its article. */
  role: string;
  /** What the role does, as in "export invoices", or wants, as in "a dark theme". */
  wish: string;
  /** Whether `wish` starts with a verb. */
  isAction: boolean;
}

const STORY =
  /^as (.{2,80}?),? (?:I|we)(?: would like|.d like| want| need| wish| can| should be able| am able)\b,? ?(.{3,})$/i;
const BENEFIT = /,? (?:so that|in order (?:to|that)|because)\b|,? so (?:I|we|they|it)\b|, so\b|\. [A-Z]/i;
const ABILITY =
  /^(?:to )?(?:be able to|have the (?:ability|option|possibility) to|the (?:ability|option) to|to) /i;

/** The user story that a sentence tells, if it tells one. */
export function parseStory(sentence: string): Story | undefined {
  const [, role, rest] = STORY.exec(sentence) ?? [];
  if (!role || !rest) return undefined;
  const wish = (rest.split(BENEFIT)[0] ?? rest).replace(/[.,]$/, "");
  const isAction = ABILITY.test(wish) || /\b(?:I|we) can $/i.test(sentence.slice(0, -rest.length));
  return { role, wish: wish.replace(ABILITY, ""), isAction };
}

const THIRD_PERSON: Record<string, string> = {
  "I am": "they are",
  "I'm": "they are",
  "I was": "they were",
  I: "they",
  me: "them",
  my: "their",
  mine: "theirs",
  myself: "themselves",
};

/** The story as a statement that can be checked: "An accountant can export their invoices". */
export function storyAsCriterion({ role, wish, isAction }: Story): string {
  const what = wish.replace(
    /\b(?:I am|I'm|I was|I|me|my|mine|myself)\b(?!\/)/g,
    (word) => THIRD_PERSON[word] ?? word,
  );
  const who = role.replace(/^a (?=[aeio])/i, "an ");
  if (isAction) {
    const action = what
      .replace(/^[A-Z](?=[a-z]+ )/, (first) => first.toLowerCase())
      .replace(/^know\b/, "find out");
    return /^(?:have|be) /.test(action) ? `${who} will ${action}` : `${who} can ${action}`;
  }
  const [, subject, state] = /^(.{3,80}?) to (be .+|have .+)$/.exec(what) ?? [];
  return subject ? `For ${who}, ${subject} must ${state}` : `${who} will have ${what}`;
}
