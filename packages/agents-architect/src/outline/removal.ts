// Which sub-tasks a point of feedback asks to remove. When in doubt, none: the point is then kept in words.
const ID = "(?:DES|DEV|TEST)-\\d{1,4}";
/** A list of ids. One that a verb follows, as in "drop DEV-2, DEV-1 covers it", is left out by `END`. */
const IDS = `(${ID}(?:(?:,? and |, ?| )${ID}){0,19})`;
const START = "(?:^|[.,;:!–—-] )(?:(?:so|and|please|just|let.s|(?:we|you) (?:can|should)) ){0,3}";
const END = "(?= ?$| ?[.,;:!(–—-]| (?:as|because|since|it|we|please|for now|from the plan|entirely)\\b)";
const REMOVE = "(?:drop|remove|delete|skip|cut|scrap)";
/** Said of the sub-task itself, so that a later "it" means nothing else. "DEV-2 adds a cache" is not. */
const VERDICT =
  "(?:(?:is|are|was|were|seems?|looks?)(?:n.t)?\\b(?! (?:not )?\\w+ing\\b)|" +
  "(?:cannot|can.t|won.t|do(?:es)?n.t|(?:can|will|do|does) (?:not|never)) (?:work|apply|help|be done))";

const REQUESTS = [
  `${START}(?:${REMOVE}|we (?:don.t|do not|no longer) need) ${IDS}${END}`,
  `${START}${IDS} (?:(?:can|should|must) (?:go|be (?:dropped|removed|deleted|skipped))|(?:is|are) (?:not needed|unnecessary))${END}`,
  `${START}${IDS}(?: ${VERDICT}(?:(?!${ID})[^.;]){0,200}?| ?)${START}${REMOVE} (?:it|them|both|that one)${END}`,
].map((source) => new RegExp(source, "gi"));

const UNDECIDED = /\b(?:if|unless|maybe|perhaps|otherwise)\b|\?/i;

/** The sub-task ids in a text, in capitals. */
export const idsIn = (text: string): Set<string> =>
  new Set(text.toUpperCase().match(new RegExp(`\\b${ID}\\b`, "g")));

/** "Drop DEV-2, as DEV-1 covers it" gives DEV-2 alone. */
export function idsToRemove(point: string): Set<string> {
  if (UNDECIDED.test(point)) return new Set();
  const lists = REQUESTS.flatMap((request) => [...point.matchAll(request)].map(([, ids]) => ids));
  return idsIn(lists.join(" "));
}
