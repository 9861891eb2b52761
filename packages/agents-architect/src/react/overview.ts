import type { Codebase, RankedFile, RankQuery } from "@joan-agents/codebase";
import { asData, estimateTokens } from "@joan-agents/llm";
import { fileMap, rankingText } from "../tools/listing.js";

const MAX_TOKENS = 16_000;
const FILES_SHOWN_WHOLE = 3;

/** What the model would spend its first rounds on: a map, the conventions and the files that rank highest. */
export async function overview(codebase: Codebase, query: RankQuery, maxTokens: number): Promise<string> {
  const room = Math.min(maxTokens, MAX_TOKENS);
  const quarter = Math.floor(room / 4);
  const [paths, conventions, ranked] = await Promise.all([
    codebase.listFiles(),
    codebase.conventions(),
    codebase.rank(query),
  ]);
  const blocks = [
    asData(`map of the repository, ${paths.length} files`, fileMap(paths, quarter)),
    ...conventions.map(({ path, text, truncated }) =>
      asData(`conventions, ${truncated ? "the start of " : ""}${path}`, text, {
        maxTokens: quarter / conventions.length,
      }),
    ),
    asData("files that a text search ranks highest", rankingText(ranked), { maxTokens: quarter }),
  ];
  const left = room - estimateTokens(blocks.join("\n\n"));
  const files = await shortFiles(codebase, ranked, Math.min(2000, left / FILES_SHOWN_WHOLE - 50));
  return [...blocks, ...files].join("\n\n");
}

/** The start of a long file is mostly imports, so only those that fit whole are shown. */
async function shortFiles(codebase: Codebase, ranked: RankedFile[], maxTokens: number): Promise<string[]> {
  const reads = ranked.slice(0, FILES_SHOWN_WHOLE).map(({ path }) => codebase.read(path));
  // A file that cannot be read is still in the ranking, where the model can ask for it and learn why.
  return (await Promise.allSettled(reads)).flatMap((read) =>
    read.status === "fulfilled" && !read.value.truncated && estimateTokens(read.value.text) <= maxTokens
      ? [asData(`all of ${read.value.path}`, read.value.text)]
      : [],
  );
}
