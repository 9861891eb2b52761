import type { CallOptions, TaskSearch } from "@joan-agents/core";
import * as z from "zod";
import type { Client } from "./client.js";
import { ISSUE_TYPES } from "./mapping.js";
import type { Project } from "./project.js";
import { type Issue, issueReply } from "./replies.js";

/** GitLab finds only what holds every word, so each word costs a request. */
const MOST_WORDS = 3;

/** The issues, closed ones too, that hold any of the most telling words. Those that hold more come first. */
export async function searchIssues(
  client: Client,
  project: Project,
  { words, limit, onlyClosed }: TaskSearch,
  options?: CallOptions,
): Promise<Issue[]> {
  const found = new Map<number, { issue: Issue; hits: number }>();
  for (const search of words.slice(0, MOST_WORDS)) {
    const query = { search, state: onlyClosed ? "closed" : "all", per_page: Math.min(limit, 100) };
    const issues = await client.json("GET", `${project.path}/issues`, z.array(issueReply), {
      ...options,
      query,
    });
    for (const issue of issues) found.set(issue.iid, { issue, hits: (found.get(issue.iid)?.hits ?? 0) + 1 });
  }
  return [...found.values()]
    .sort((a, b) => b.hits - a.hits)
    .flatMap(({ issue }) => (ISSUE_TYPES.includes(issue.issue_type) ? issue : []))
    .slice(0, limit);
}
