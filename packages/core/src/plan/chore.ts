const KIND = /^\W?(?:[Cc]hore|ci|CI|build|style|deps)(?:\([^()]{1,30}\))?(?:!?:|\]:?) ?(?=\S+ \S)/;
const TAG = /^(?:\[[^\]]{1,20}\]:? ?|\w{1,12}(?:\([^()]{1,30}\))?: )/;

const CHORES = [
  /^(?:bump|pin|unpin) (?:\S+$|.*(?:\bv?\d|versions?\b|dependenc|\blatest\b|\bgroup\b))/i,
  /^upgrade \S+$|^update \S+ (?:from \S+ )?to \d[\d.x]*$|^enable (?:dependabot|renovate)\b/i,
  /^[Rr]eplace [a-z`@][^\sA-Z]* with [a-z`@][^\sA-Z]*$/,
  /^(?:up|down)grade (?:\S+ ){0,4}(?:v?\d[\d.x]*|latest)(?: \S+){0,3}$/i,
  /^(?:[Uu]pdate|[Mm]ove|[Mm]igrate|[Ss]witch) (?:\S+ ){0,4}to (?:v\d|\d+\.\d+\.|(?:the )?latest|[A-Z]\S+ \d[\d.x]*$)/,
  /^(?:upgrade|update|refresh|regenerate) (?:\S+ ){0,2}(?:dependenc(?:y|ies)|deps|lock ?file|copyright|licen[sc]e year|snapshots)\b/i,
  /^(?:(?:fix|correct) (?:\S+ ){0,2})?(?:typos?|misspellings?|spelling (?:mistake|error)s?)(?:$|:| (?:in|on|at) | ["'`“])/i,
  /^(?:fix|correct) (?:the )?spelling\b|^\S+(?: \S+)? typos?$/i,
  /^fix (?:\S+ ){0,2}(?:(?:broken|dead) links?|lint(?:er)? \w+|formatting|indentation) (?:in|on) /i,
  /^rename \S.* (?:to|->|→) \S/i,
  /^(?:remove|delete|drop) (?:the |all )?(?:unused|dead|leftover|commented.out|(?:deprecated|obsolete|old)(?= .*(?:code|files?|flags?|apis?|endpoints?|scripts?|options?|config)\b)) \S/i,
  /^(?:drop|remove) (?:support for )?\S+ v?\d[\d.x]*(?: support| from CI)?$/i,
  /^add (?:an? |the )?(?:\.\w+|(?:MIT |Apache\S* )?licen[sc]e(?: file)?$|\w+ badge to the readme|CODEOWNERS)/i,
  /^(?:run|apply) (?:prettier|biome|black|gofmt|rustfmt|the (?:formatter|linter))\b/i,
];

/**
 * Whether a title names upkeep that changes no behaviour, such as a new version of a dependency, a typo or a rename.
 * Such a task needs no criteria and no test of its own. The cues are English.
 */
export function isChore(title: string): boolean {
  const text = title.slice(0, 300).trim().replace(/\.$/, "");
  return KIND.test(text) || CHORES.some((chore) => chore.test(text) || chore.test(text.replace(TAG, "")));
}
