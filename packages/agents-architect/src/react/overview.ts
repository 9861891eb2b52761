import {
  type Codebase,
  fileKind,
  type History,
  type RankedFile,
  type RankQuery,
} from "@joan-agents/codebase";
import { asData, estimateTokens } from "@joan-agents/llm";
import { commitLine, fileMap, firstLines, rankingText } from "../tools/listing.js";

const MAX_TOKENS = 16_000;
/** How many of the best files are shown with their code and their commits. */
const TOP_FILES = 3;
const COMMITS_PER_LIST = 5;
/** A block that is cut shorter than this tells the model nothing. */
const MIN_BLOCK_TOKENS = 100;
const ASSET = /\.(?:png|jpe?g|gif|ico|icns|svg|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip)$/i;

/** What the model would spend its first rounds on: a map, the conventions, and the best files with their history. */
export async function overview(codebase: Codebase, query: RankQuery, maxTokens: number): Promise<string> {
  const room = Math.min(maxTokens, MAX_TOKENS);
  const fifth = Math.floor(room / 5);
  const [paths, conventions, ranked] = await Promise.all([
    codebase.listFiles(),
    codebase.conventions(),
    codebase.rank(query, { passages: TOP_FILES }),
  ]);
  const top = ranked.slice(0, TOP_FILES);
  const blocks = [
    asData(`map of the repository, ${paths.length} files`, sourceMap(paths, fifth)),
    ...conventions.map(({ path, text, truncated }) =>
      asData(`conventions, ${truncated ? "the start of " : ""}${path}`, text, {
        maxTokens: fifth / conventions.length,
      }),
    ),
    asData("files that a text search ranks highest", rankingText(ranked), { maxTokens: fifth }),
    ...(codebase.history ? await commitBlocks(codebase.history, query, top, fifth) : []),
  ];
  return [...blocks, ...codeBlocks(top, room - estimateTokens(blocks.join("\n\n")))].join("\n\n");
}

/** The last map of each listing. A codebase gives out the same listing until a file changes. */
const maps = new WeakMap<readonly string[], { maxTokens: number; text: string }>();

/** Most of the room goes to source code, however many other files there are. Images and fonts get none. */
function sourceMap(paths: readonly string[], maxTokens: number): string {
  const known = maps.get(paths);
  if (known?.maxTokens === maxTokens) return known.text;

  const [source, tests, others]: [string[], string[], string[]] = [[], [], []];
  for (const path of paths.filter((each) => !ASSET.test(each))) {
    const kind = fileKind(path);
    (kind === "source" ? source : kind === "test" ? tests : others).push(path);
  }
  // Code in a language that `fileKind` does not know counts as other files.
  const [sourceShare, otherShare] = source.length * 20 < others.length ? [0.35, 0.45] : [0.7, 0.1];
  const section = (title: string, group: string[], share: number): string[] =>
    group.length === 0 ? [] : [`${title}:\n${fileMap(group, Math.max(MIN_BLOCK_TOKENS, maxTokens * share))}`];
  const text = [
    ...section("Source", source, sourceShare),
    ...section("Tests", tests, 0.2),
    ...section("Other files", others, otherShare),
  ].join("\n\n");
  maps.set(paths, { maxTokens, text });
  return text;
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

function codeBlocks(top: RankedFile[], room: number): string[] {
  const share = room / top.length;
  return top.flatMap(({ path, passages = [] }) => {
    let left = share;
    return passages.flatMap(({ name, startLine, endLine, totalLines, text }) => {
      if (left < MIN_BLOCK_TOKENS) return [];
      const source = `${path}, lines ${startLine}-${endLine} of ${totalLines}${name ? `, in ${name}` : ""}`;
      const block = asData(source, text, { maxTokens: left - 50 });
      left -= estimateTokens(block);
      return [block];
    });
  });
}
