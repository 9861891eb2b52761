import { BoardError, type CallOptions, InputError } from "@joan-agents/core";
import type { Client } from "./client.js";
import { type Issue, issueReply, type RepositoryFacts, repositoryReply } from "./replies.js";

/** One repository's routes, and the reads that tell "gone" from "out of reach". */
export interface Repository {
  /** As `owner/name`. */
  name: string;
  path: string;
  /** Throws `not-found` for an id that is no issue number. */
  issuePath(id: string): string;
  isNamed(fullName: string | undefined): boolean;
  facts(options?: CallOptions): Promise<RepositoryFacts>;
  /** `undefined` for a pull request, and for an issue that was deleted. */
  issue(id: string, options?: CallOptions): Promise<Issue | undefined>;
  /** As `issue`, but throws `not-found`. */
  existing(id: string, options?: CallOptions): Promise<Issue>;
}

const ISSUE_NUMBER = /^#?([1-9]\d{0,14})$/;

/** Whether the repository keeps issues of its own. */
export const hasIssues = (facts: RepositoryFacts): boolean => facts.has_issues && !facts.external_tracker;

export function openRepository(client: Client, repo: string): Repository {
  const name = repo.trim();
  if (!/^\w[\w.-]*\/(?!\.{1,2}$)[\w.-]+$/.test(name)) {
    throw new InputError("Gitea's `repo` must be the repository's owner and name, such as acme/shop.");
  }
  const path = `/repos/${name}`;
  const missing = (id: string): BoardError =>
    new BoardError("not-found", `There is no issue ${id} in ${name}.`);
  const facts: Repository["facts"] = (options) => client.get(path, repositoryReply, options);

  function issuePath(id: string): string {
    const number = ISSUE_NUMBER.exec(id)?.[1];
    if (!number) throw missing(id);
    return `${path}/issues/${number}`;
  }

  const issue: Repository["issue"] = async (id, options) => {
    if (!ISSUE_NUMBER.test(id)) return undefined;
    const reply = await client.send("GET", issuePath(id), { ...options, accept: [404] });
    if (reply.status !== 404) {
      const found = reply.parse(issueReply);
      return found.pull_request ? undefined : found;
    }
    // A hidden repository, or one without issues, gives the same 404 as a deleted issue.
    if (hasIssues(await facts(options))) return undefined;
    throw new BoardError("forbidden", `Issues are turned off in ${name}. Turn them on in its settings.`);
  };

  return {
    name,
    path,
    issuePath,
    isNamed: (fullName) => fullName?.toLowerCase() === name.toLowerCase(),
    facts,
    issue,
    async existing(id, options) {
      const found = await issue(id, options);
      if (!found) throw missing(id);
      return found;
    },
  };
}
