import type { CallOptions, TaskSearch } from "@joan-agents/core";
import { type Client, PAGE_SIZE } from "./client.js";
import { type Issue, issuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

const MOST_WORDS = 6;

/** The issues, closed ones too, that hold the most of the words. Gitea demands every word, so each is a request. */
export async function searchIssues(
  client: Client,
  repository: Repository,
  { words, limit, onlyClosed }: TaskSearch,
  options?: CallOptions,
): Promise<Issue[]> {
  const found = new Map<number, { issue: Issue; words: number }>();
  for (const q of words.slice(0, MOST_WORDS)) {
    const request = {
      ...options,
      query: { q, state: onlyClosed ? "closed" : "all", type: "issues", limit: PAGE_SIZE },
    };
    for (const issue of await client.json("GET", `${repository.path}/issues`, issuesReply, request)) {
      found.set(issue.number, { issue, words: (found.get(issue.number)?.words ?? 0) + 1 });
    }
  }
  return [...found.values()]
    .sort((a, b) => b.words - a.words)
    .slice(0, limit)
    .map(({ issue }) => issue);
}
