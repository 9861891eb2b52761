// Finds the keys of tasks, such as SHOP-12 or #12, in the names of branches and the messages of commits.
const LETTERED_KEY = String.raw`(?<![a-z0-9])([a-z][a-z0-9_]*-\d+)(?![a-z0-9])`;
const CLOSING_WORD = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? `;

// A bare number can be a version in a branch's name, and a pull request in a commit's subject.
const IN_BRANCH_NAME = [
  new RegExp(LETTERED_KEY, "gi"),
  // An underscore can be a part of a key, or stand before one.
  /_([a-z][a-z0-9]*-\d+)(?![a-z0-9])/gi,
  /(?:^|\/)#?(\d+)[-_/][a-z]/gi,
  /^(?!(?:releases?|versions?|stable|v)\/)(?:.*\/)?#?(\d+)$/gi,
  /\b(?:issues?|gh)[-_/]?#?(\d+)/gi,
];
const AFTER_CLOSING_WORD = [
  new RegExp(CLOSING_WORD + LETTERED_KEY, "gi"),
  new RegExp(String.raw`${CLOSING_WORD}#(\d+)\b`, "gi"),
];
const AS_SUBJECT_LABEL = [new RegExp(`(?:^|[([])${LETTERED_KEY}`, "gi")];

/** The form in which keys are compared. */
export const normaliseKey = (key: string): string => key.replace(/^#/, "").toLowerCase();

function findKeys(text: string, patterns: RegExp[]): string[] {
  return patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, key = ""]) => normaliseKey(key)));
}

export function keysInBranchName(name: string): string[] {
  return findKeys(name, IN_BRANCH_NAME);
}

/** The tasks that a commit says it finishes: after a word such as "Closes", or at the start or in brackets in its subject. */
export function keysFinishedBy(message: string): string[] {
  const [subject = ""] = message.split("\n", 1);
  return [...findKeys(message, AFTER_CLOSING_WORD), ...findKeys(subject, AS_SUBJECT_LABEL)];
}
