import { MASK, maskSecrets } from "../secrets.js";
import { digest } from "../thread/fingerprint.js";

const MAX_LENGTH = 60;
/** A title gets this much of a name, however long the rest of the template is. */
const MIN_TITLE_LENGTH = 20;
const MAX_KEY_LENGTH = 20;
/** No more of a title is read, since normalising a long run of combining marks takes quadratic time. */
const MAX_READ = 1000;

function kebab(text: string): string {
  return text
    .slice(0, MAX_READ)
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** Cuts between words where it can. */
function truncate(slug: string, max: number): string {
  if (slug.length <= max) return slug;
  const lastHyphen = slug.lastIndexOf("-", max);
  return slug.slice(0, lastHyphen > max / 2 ? lastHyphen : max).replace(/-$/, "");
}

const STORY_OPENING =
  /^as an? .{1,80}?\b(?:I|we)(?: want| need| would like|.d like) (?:to )?(?:be able to )?/i;
/** Where a phrase ends: at punctuation, or before a word that opens the next one. */
const PHRASE_END =
  /[,;:.!?](?= )| (?=[(–—-]|(?:and|or|but|so|when|while|if|unless|because|that|which|where|with|without|for|from|in|into|on|at|by|to|after|before|via|using|instead) )/gi;
/** Words that need a following word, and so cannot end a name. */
const DANGLING =
  /(?:-(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|when|if|that|is|are|be|not|no|do|does|doesnt|should|must|can|cannot|its|their|my|than))+$/;
const MIN_WORDS = 3;

/** A title in at most `max` characters. One that is too long ends where one of its phrases does, if it can. */
function slugOf(title: string, max: number): string {
  if (kebab(title).length <= max) return kebab(title);
  const [text = ""] = title
    .slice(0, MAX_READ)
    .replace(STORY_OPENING, "")
    .split(/,? so that /i);
  const ends = [...text.matchAll(PHRASE_END)].map(({ index }) => index);
  const phrase = [...ends, text.length]
    .map((end) => kebab(text.slice(0, end).replace(/(?<!\S)(?:the|an?) (?=\S)/g, "")))
    .findLast((slug) => slug.length <= max && slug.split("-").length >= MIN_WORDS && !DANGLING.test(slug));
  return phrase ?? truncate(kebab(text) || kebab(title), max).replace(DANGLING, "");
}

/** Masking comes first, since a secret that is cut in two is no longer recognised. */
const withoutSecrets = (title: string): string => maskSecrets(title).replaceAll(MASK, " ");

function withTitle(template: string, title: string): string {
  const room = Math.max(MIN_TITLE_LENGTH, MAX_LENGTH - template.replaceAll("{title}", "").length);
  return template.replaceAll("{title}", slugOf(title, room) || "task");
}

/** The branch that a title gives, or `undefined` when most of it cannot be written in ASCII. */
export function branchOfTitle(fullTitle: string, template: string): string | undefined {
  const title = withoutSecrets(fullTitle);
  const slug = kebab(title);
  const letters = title.slice(0, MAX_READ).replace(/[^\p{L}\p{N}]/gu, "").length;
  if (!slug || slug.replaceAll("-", "").length < letters / 2) return undefined;
  return withTitle(template, title);
}

/** Different keys stay different: one that is long, or has characters that would be lost, ends in a digest. */
function keySlug(key: string): string {
  const slug = kebab(key);
  if (slug.length <= MAX_KEY_LENGTH && slug === key.toLowerCase().replace(/^#/, "") && slug) return slug;
  return [truncate(slug, MAX_KEY_LENGTH - 7), digest(key).slice(0, 6)].filter(Boolean).join("-");
}

/** A branch for the task. A template without the key gets it appended when the title gives no name, or one that `isTaken`. */
export function branchName(
  task: { title: string; key: string },
  template: string,
  isTaken: (branch: string) => boolean,
): string {
  const title = withoutSecrets(task.title);
  const key = keySlug(task.key);
  if (template.includes("{key}")) {
    // Some trackers link a branch only by a key in capitals.
    return withTitle(template.replaceAll("{key}", key === task.key.toLowerCase() ? task.key : key), title);
  }
  const plain = branchOfTitle(task.title, template);
  return plain && !isTaken(plain) ? plain : withTitle(`${template}-${key}`, title);
}

export const BRANCH_TEMPLATE_RULE =
  'must be a branch name with {key} or {title} in it, such as "feature/{key}-{title}"';

export function isBranchTemplate(template: string): boolean {
  const example = template.replace(/\{(?:key|title)\}/g, "a");
  return example !== template && isValidBranch(example);
}

/** Whether a branch's name has this key, as in `pat/SHOP-12-export`, `12-export`, `issue-12` or `fix/12`. */
export function hasKey(branch: string, key: string): boolean {
  const slug = keySlug(key);
  // Elsewhere in a name, a bare number is more likely a version.
  const pattern = /^\d+$/.test(slug)
    ? `(?:^|/|\\b(?:issues?|gh)[-_]?)#?${slug}(?:[-_/][a-z]|$)`
    : `(?<![a-z0-9])${slug}(?![a-z0-9]|\\.\\d)`;
  return new RegExp(pattern, "i").test(branch);
}

/** Stricter than `git check-ref-format`, since the name ends up in other people's shell commands. */
export function isValidBranch(name: string): boolean {
  const isValidPart = (part: string): boolean =>
    /^[\p{L}\p{N}_][\p{L}\p{N}._-]*$/u.test(part) && !/\.\.|\.$|\.lock$/.test(part);
  return name.length <= 255 && name.split("/").every(isValidPart);
}
