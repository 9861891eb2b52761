/** A Conventional Commits type, as in "chore(deps): …" or "[ci] …". */
const CHORE_TYPE = /^\[?(?:[Cc]hore|ci|CI|build|style|deps)(?:\([^()]{1,30}\))?(?:!?:|\]:?) ?(?=\S+ \S)/;
const OTHER_TYPE = /^(?:\[[^\]]{1,20}\]:? ?|\w{1,12}(?:\([^()]{1,30}\))?: )/;

/** The fixed forms in which people and dependency bots title upkeep. */
const CHORE_TITLES = [
  /^(?:bump|pin|upgrade|downgrade) (?:\S+$|.*\b(?:v?\d[\d.x]*(?: in \S+)?|latest|dependencies)$)/i,
  /^update (?:dependenc|\S+ (?:from \S+ )?to v?\d[\d.x]*$)/i,
  /^(?:fix (?:\S+ ){0,2})?typos?\b/i,
  /^rename \S.* (?:to|->|→) \S/i,
  /^remove (?:the )?(?:unused|dead) \S/i,
];

/**
 * Whether a title names upkeep that changes no behaviour, such as a new version of a dependency, a typo or a rename.
 * Such a task needs no criteria and no test of its own.
 */
export function isChore(title: string): boolean {
  const text = title.slice(0, 300).trim().replace(/\.$/, "");
  return CHORE_TYPE.test(text) || CHORE_TITLES.some((form) => form.test(text.replace(OTHER_TYPE, "")));
}
