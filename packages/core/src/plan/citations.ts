// The files and commits that an agent's prose cites, and whether the repository has them.
import { posix } from "node:path";
import type { Repository } from "../contracts/agent.js";

const PATH =
  /(?<![\w@:/\\.*{}<>$~%-])(?:\.{1,2}\/){0,9}((?:[\w.-]{1,100}\/){0,20}[\w.-]{0,100}\w\.[A-Za-z]{1,8})(?![\w/(*-]|\.\w)/g;
const COMMIT =
  /(?<![\w#/.=-])(?:(?<=\bcommits? `?)[0-9a-f]{7,40}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40})(?![\w-])/gi;
/** Without a folder, `res.json`, `console.log` and the ending `.d.ts` look like files too. */
const SOURCE_FILE = /^\w.*\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|cs|php|cpp|swift|vue|md|ya?ml|toml)$/;
const HOST = /^[\w-]+(?:\.[\w-]+)+\//;
const SAID_ABSENT_BEFORE =
  /\b(?:no|new|former|(?:remov|delet|generat)e[sd]?|creates?|writes?|such as|e\.g\.,?)(?: (?:an?|the|file|to))* `?$/i;
const SAID_ABSENT_AFTER =
  /^`?,? (?:which |that )?(?:does not exist|doesn't exist|no longer exists|(?:is|was|has been) (?:gone|missing|removed|deleted|generated|renamed))/i;
const CONTEXT = 60;
const MAX_COMMITS = 20;

/** What a text cites. */
export interface Citations {
  /** The repository's files that it names. */
  files: string[];
  /** The paths and commits that the repository does not have. */
  unknown: string[];
}

const withoutCode = (markdown: string): string =>
  markdown.replace(/^ *(`{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))/gm, "");

/** The paths in a text, except those that it describes as new or deleted. */
function pathsIn(prose: string): string[] {
  return [...prose.matchAll(PATH)].flatMap(({ 0: written, 1: path = "", index }) => {
    const before = prose.slice(Math.max(0, index - CONTEXT), index);
    const rest = prose.slice(index + written.length, index + written.length + CONTEXT);
    const isPath = path.includes("/") ? !HOST.test(path) : before.endsWith("`") && SOURCE_FILE.test(path);
    return isPath && !SAID_ABSENT_BEFORE.test(before) && !SAID_ABSENT_AFTER.test(rest) ? path : [];
  });
}

/** An import names `./a.js` for `a.ts`. */
const asImported = (path: string): string => `/${path.replace(/\.([cm]?)tsx?$/, ".$1js")}`;

/** Prose often gives only the end of a path, such as `routes/user.ts`. */
function findFile(path: string, files: string[]): string | undefined {
  if (files.includes(path)) return path;
  const { name } = posix.parse(path);
  return files.find(
    (file) => file.includes(name) && [`/${file}`, asImported(file)].some((each) => each.endsWith(`/${path}`)),
  );
}

/** Those of `files` that a text names, by the text that names each. */
export function citedFiles(markdown: string, files: string[]): Record<string, string> {
  const prose = withoutCode(markdown);
  // A code span shows where a path ends, so there it can hold spaces and brackets, or have no extension.
  const known = new Set(files);
  const spans = [...prose.matchAll(/`([^`\n:#]+)(?:[:#][^`\n]*)?`/g)].map(([, path = ""]) => path);
  const paths = new Set([...pathsIn(prose), ...spans.filter((path) => known.has(path))]);
  const found = [...paths].map((path) => [path, findFile(path, files)]);
  return Object.fromEntries(found.filter(([, file]) => file));
}

/** Rules out words such as `and/or.then`, which have neither a folder nor an extension of this repository. */
function couldBeAmong(path: string, files: string[]): boolean {
  const [folder, extension] = [`${path.split("/")[0]}/`, posix.extname(path)];
  return files.some((file) => file.startsWith(folder) || file.endsWith(extension));
}

/** `expected` are files that do not exist yet. */
export async function findCitations(
  markdown: string,
  repository: Repository,
  expected: string[] = [],
): Promise<Citations> {
  const prose = withoutCode(markdown);
  const paths = new Set(pathsIn(prose));
  const all = paths.size > 0 ? [...(await repository.listFiles()), ...expected] : [];
  const citations: Citations = { files: [], unknown: [] };
  for (const path of paths) {
    const file = findFile(path, all);
    if (file) citations.files.push(file);
    // If no file can be created at a path, an ignored or hidden file may be there.
    else if (couldBeAmong(path, all) && (await repository.canCreate(path))) citations.unknown.push(path);
  }
  for (const id of [...new Set(prose.match(COMMIT))].slice(0, MAX_COMMITS)) {
    if ((await repository.hasCommit?.(id)) === false) citations.unknown.push(id);
  }
  return citations;
}

export function citationError(cited: string): string {
  return cited.includes(".")
    ? `The text cites \`${cited}\`, which does not exist. Give the real path, or write "no \`${cited}\`" if that is meant.`
    : `The text cites the commit \`${cited}\`, which the repository does not have.`;
}

/** The paths and commits in a text that the repository lacks, each as a sentence that says what to fix. Those in `given` pass. */
export async function findCitationErrors(
  markdown: string,
  repository: Repository,
  given = "",
): Promise<string[]> {
  const { unknown } = await findCitations(markdown, repository);
  return unknown.filter((cited) => !given.includes(cited)).map(citationError);
}
