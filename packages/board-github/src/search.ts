import type { CallOptions, TaskSearch } from "@joan-agents/core";
import * as z from "zod";
import type { Client } from "./client.js";
import { type Issue, issuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

// A query may hold five operators, and 256 characters of words.
const MAX_WORDS = 6;
const MAX_WORD_LENGTH = 36;

/** The repository's issues, closed ones too, that contain any of the words. */
export async function searchIssues(
  client: Client,
  repository: Repository,
  { words, limit, onlyClosed, skipComments }: TaskSearch,
  options?: CallOptions,
): Promise<Issue[]> {
  const terms = words.filter((word) => word.length <= MAX_WORD_LENGTH && /^[\p{L}\p{N}\p{M}]+$/u.test(word));
  if (terms.length === 0) return [];
  const anyWord = terms
    .slice(0, MAX_WORDS)
    .map((word) => `"${word}"`)
    .join(" OR ");
  const places = skipComments ? "title,body" : "title,body,comments";
  const query = {
    q: `repo:${repository.name} is:issue${onlyClosed ? " is:closed" : ""} in:${places} (${anyWord})`,
    advanced_search: true,
    per_page: Math.min(limit, 100),
  };
  const { items } = await client.json("GET", "/search/issues", z.object({ items: issuesReply }), {
    ...options,
    query,
  });
  return items.filter(repository.holds);
}
