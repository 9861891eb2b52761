// What the first message shows of the repository, so that the model need not spend its first rounds on it.
import {
  type Codebase,
  fileKind,
  type History,
  type RankedFile,
  type RankQuery,
} from "@joan-agents/codebase";
import type { Brief } from "@joan-agents/core";
import { asData, estimateTokens } from "@joan-agents/llm";
import { commitLine, fileMap, firstLines, numberLines, rankingText } from "../tools/listing.js";
import { isCode, namedFiles } from "./named-files.js";

/** The most that each part may take. In a small context, each gets a share of the room instead. */
const MAX_TOKENS = { map: 1500, conventions: 3000, ranking: 1500, commits: 700, excerpts: 3500 };
/** How many of the best files are shown with their code and their commits. */
const TOP_FILES = 3;
/** A file that the request does not name is shown only if it scores this share of the best file's score. */
const MIN_SCORE_SHARE = 0.7;
const COMMITS_PER_LIST = 3;
const RANKED_ATTACHMENT_LENGTH = 2000;
/** A block that is cut shorter than this tells the model nothing. */
const MIN_BLOCK_TOKENS = 100;
const ASSET = /\.(?:png|jpe?g|gif|ico|icns|svg|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip)$/i;

/** What the repository is searched for. */
interface Subject extends RankQuery {
  /** People's own words, in which they may name or link files. By default, the title and the description. */
  writtenByPeople?: string;
}

/** A task as a subject. `more` is further text that helps to rank the files, such as the criteria. */
export function subjectOf({ task, thread, attachments = [] }: Brief, more: string[] = []): Subject {
  const comments = thread.flatMap(({ kind, text }) => (kind === "person" ? text : []));
  // The start of an attached log often has the stack trace that names the file with the bug.
  const attached = attachments.flatMap(({ text }) => text?.slice(0, RANKED_ATTACHMENT_LENGTH) ?? []);
  return {
    title: task.title,
    description: [task.description, ...more, ...attached].join("\n\n"),
    writtenByPeople: [task.title, task.description, ...comments].join("\n\n"),
  };
}

function isStrongMatch({ path, named, score }: RankedFile, [best]: readonly RankedFile[]): boolean {
  if (fileKind(path) === "generated") return false;
  if (named || path === best?.path) return true;
  // A changelog or a manual shares words with almost any request.
  return isCode(path) && score >= (best?.score ?? 0) * MIN_SCORE_SHARE;
}

async function findCode(
  codebase: Codebase,
  { title, description, writtenByPeople = `${title}\n${description ?? ""}` }: Subject,
  maxTokens: number,
): Promise<{ blocks: string[]; top: RankedFile[] }> {
  const ranked = await codebase.rank({ title, description }, { passages: TOP_FILES });
  const top = ranked.slice(0, TOP_FILES).filter((file) => isStrongMatch(file, ranked));
  const ranking = asData("files that a text search ranks highest, which can be wrong", rankingText(ranked), {
    maxTokens: Math.max(MIN_BLOCK_TOKENS, Math.min(MAX_TOKENS.ranking, maxTokens / 4)),
  });
  const named = await namedFiles(codebase, writtenByPeople, maxTokens - estimateTokens(ranking));
  const blocks = [ranking, ...named.values()];
  const room = Math.min(MAX_TOKENS.excerpts, maxTokens - estimateTokens(blocks.join("\n\n")));
  const excerpts = excerptBlocks(
    top.filter(({ path }) => !named.has(path)),
    room,
  );
  return { blocks: [...blocks, ...excerpts], top };
}

/** The files that the request names, the files that match it best, and their best-matching definitions. */
export async function relevantCode(codebase: Codebase, subject: Subject, maxTokens: number): Promise<string> {
  return (await findCode(codebase, subject, maxTokens)).blocks.join("\n\n");
}

/** The relevant code, with a map of the repository, its conventions and the commits that may matter. */
export async function repositoryOverview(
  codebase: Codebase,
  subject: Subject,
  maxTokens: number,
): Promise<string> {
  const roomFor = (part: keyof typeof MAX_TOKENS): number =>
    Math.floor(Math.min(MAX_TOKENS[part], maxTokens / 6));
  const [paths, conventions] = await Promise.all([codebase.listFiles(), codebase.conventions()]);
  const general = [
    asData(`map of the repository, ${paths.length} files`, sourceMap(paths, roomFor("map"))),
    ...conventions.map(({ path, text, truncated }) =>
      asData(`conventions, ${truncated ? "the start of " : ""}${path}`, text, {
        maxTokens: roomFor("conventions") / conventions.length,
      }),
    ),
  ].join("\n\n");
  const { blocks, top } = await findCode(
    codebase,
    subject,
    maxTokens - estimateTokens(general) - roomFor("commits"),
  );
  const commits = codebase.history
    ? await commitBlocks(codebase.history, subject, top, roomFor("commits"))
    : [];
  return [general, ...commits, ...blocks].join("\n\n");
}

/** Most of the room goes to source code, however many other files there are. Images and fonts get none. */
function sourceMap(paths: readonly string[], maxTokens: number): string {
  const [source, tests, others]: [string[], string[], string[]] = [[], [], []];
  for (const path of paths.filter((each) => !ASSET.test(each))) {
    const kind = fileKind(path);
    (kind === "source" ? source : kind === "test" ? tests : others).push(path);
  }
  // Code in a language that `fileKind` does not know counts as other files.
  const [sourceShare, otherShare] = source.length * 20 < others.length ? [0.35, 0.45] : [0.7, 0.1];
  const section = (title: string, group: string[], share: number): string[] =>
    group.length === 0 ? [] : [`${title}:\n${fileMap(group, Math.max(MIN_BLOCK_TOKENS, maxTokens * share))}`];
  return [
    ...section("Source", source, sourceShare),
    ...section("Tests", tests, 0.2),
    ...section("Other files", others, otherShare),
  ].join("\n\n");
}

async function commitBlocks(
  history: History,
  query: RankQuery,
  top: RankedFile[],
  maxTokens: number,
): Promise<string[]> {
  const limit = COMMITS_PER_LIST;
  const titles = [
    ...top.map(({ path }) => `Newest commits of ${path}`),
    "Commits whose messages share words with the request",
  ];
  // The request can be met without the history. If the model asks for it, a tool says what is wrong.
  const lists = await Promise.allSettled([
    ...top.map(({ path }) => history.log({ path, limit })),
    history.similar(query, { limit }),
  ]);
  const sections = lists.flatMap((list, at) => {
    const lines =
      list.status === "fulfilled" ? firstLines(list.value.map(commitLine), maxTokens / lists.length) : [];
    return lines.length > 0 ? [`${titles[at]}:\n${lines.join("\n")}`] : [];
  });
  return sections.length > 0 ? [asData("git history", sections.join("\n\n"), { maxTokens })] : [];
}

/**
 * Takes each file's best definition, then each file's second best, and so on. A definition that does not fit whole is
 * left out, unless nothing else of its file is shown.
 */
function excerptBlocks(files: RankedFile[], maxTokens: number): string[] {
  const passages = files
    .flatMap(({ path, passages = [] }) => passages.map((passage, place) => ({ path, place, ...passage })))
    .sort((a, b) => a.place - b.place);
  let left = maxTokens;
  return passages.flatMap(({ path, place, name, startLine, endLine, totalLines, text }) => {
    const lines = numberLines(text.split("\n"), startLine).join("\n");
    if (left < MIN_BLOCK_TOKENS || (place > 0 && estimateTokens(lines) > left)) return [];
    const source = `${path}, lines ${startLine}-${endLine} of ${totalLines}${name ? `, ${name}` : ""}`;
    const block = asData(source, lines, { maxTokens: left - MIN_BLOCK_TOKENS / 2 });
    left -= estimateTokens(block);
    return [block];
  });
}
