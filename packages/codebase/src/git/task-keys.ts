// Finds the keys of tasks, such as SHOP-12 or #12, in the names of branches and the messages of commits.
const LETTERED_KEY = String.raw`(?<![a-z0-9])([a-z][a-z0-9_]*-\d+)(?![a-z0-9])`;
const CLOSING_WORD = String.raw`(?<!not |n't )\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? `;
const ANY_KEY = String.raw`(?:${LETTERED_KEY}|#\d+\b)`;

// A bare number can be a version in a branch's name, and a pull request in a commit's subject.
const IN_BRANCH_NAME = [
  new RegExp(LETTERED_KEY, "gi"),
  // An underscore can be a part of a key, or stand before one.
  /_([a-z][a-z0-9]*-\d+)(?![a-z0-9])/gi,
  /(?:^|\/)#?(\d+)[-_/][a-z]/gi,
  /^(?!(?:releases?|versions?|stable|v)\/)(?:.*\/)?#?(\d+)$/gi,
  /\b(?:issues?|gh)[-_/]?#?(\d+)/gi,
];
const CLOSED_LIST = new RegExp(
  `${CLOSING_WORD}${ANY_KEY}(?:(?:,? and |, ?)${ANY_KEY}(?! (?!and )[a-z]))*`,
  "gi",
);
const IN_LIST = [new RegExp(LETTERED_KEY, "gi"), /#(\d+)/g];
/** At the very start, or in or after the prefix of a conventional commit, such as `feat(export): `. */
const OPENING_A_SUBJECT = [
  new RegExp(String.raw`^(?:\w+\(|\w+(?:\([^)]*\))?!?: )?[([]?${LETTERED_KEY}`, "gi"),
];
const IN_BRACKETS = [new RegExp(`[([]${LETTERED_KEY}`, "gi")];

/** The form in which keys are compared. */
export const normaliseKey = (key: string): string => key.replace(/^#/, "").toLowerCase();

function findKeys(text: string, patterns: RegExp[]): string[] {
  return patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, key = ""]) => normaliseKey(key)));
}

export function keysInBranchName(name: string): string[] {
  return findKeys(name, IN_BRANCH_NAME);
}

export const subjectOf = (message: string): string => message.split("\n", 1)[0] ?? "";

/** The tasks that a commit says it finishes: after a word such as "Closes", or at the start of its subject. */
export function keysFinishedBy(message: string): string[] {
  const closed = message.match(CLOSED_LIST)?.join(" ") ?? "";
  return [...findKeys(closed, IN_LIST), ...findKeys(subjectOf(message), OPENING_A_SUBJECT)];
}

/** The tasks that a subject gives in brackets. The commit may be their work, or may only refer to them. */
export function keysCitedBy(message: string): string[] {
  return findKeys(subjectOf(message), IN_BRACKETS);
}
