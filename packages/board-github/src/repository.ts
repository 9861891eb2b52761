import { BoardError, type CallOptions, type Finding, InputError } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { type Issue, issueReply, type RepositoryFacts, repositoryReply } from "./replies.js";

/** One repository's routes, and the reads that tell "gone" from "out of reach". */
export interface Repository {
  /** As `owner/name`. */
  name: string;
  path: string;
  /** Throws `not-found` for an id that is no issue number. */
  issuePath(id: string): string;
  /** Whether an issue from a search or a link is one of this repository's. */
  holds(issue: Issue): boolean;
  /** `undefined` for a pull request, and for an issue that was deleted or transferred. */
  issue(id: string, options?: CallOptions): Promise<Issue | undefined>;
  /** As `issue`, but throws `not-found`. */
  existing(id: string, options?: CallOptions): Promise<Issue>;
  /**
   * `undefined` when GitHub does not find what `read` asks for. It gives the same answer when the whole
   * repository is hidden or renamed, and then this throws.
   */
  unlessMissing<Data>(read: Promise<Data>, options?: CallOptions): Promise<Data | undefined>;
  isPublic(options?: CallOptions): Promise<boolean>;
  diagnose(options?: CallOptions): Promise<Finding[]>;
}

const ISSUE_NUMBER = /^#?([1-9]\d{0,14})$/;

/** `owner/name`, from that or from a URL that the repository is browsed or cloned by. */
export function repositoryName(given: string): string {
  const name = given
    .trim()
    .replace(/^(https?:\/\/[^/]+\/|git@[^:]+:)/, "")
    .replace(/(\.git)?\/?$/, "");
  if (!/^\w[\w-]*\/(?!\.{1,2}$)[\w.-]+$/.test(name)) {
    throw new InputError("GitHub's `repo` must be the repository's owner and name, such as acme/shop.");
  }
  return name;
}

function findingsOf({ full_name: name, has_issues, archived, permissions }: RepositoryFacts): Finding[] {
  const errors = [
    !has_issues && { message: `Issues are turned off in ${name}.`, remedy: "Turn them on in its settings." },
    archived && { message: `${name} is archived, so nothing can be written.`, remedy: "Unarchive it." },
    // An app's token shows no permission at all here, not even `pull`.
    permissions?.pull &&
      !permissions.push && {
        message: `The token's account has no write access to ${name}, so it cannot set labels or see who may approve.`,
        remedy: "Give the account the Write role, or use the token of one that has it.",
      },
  ];
  return errors.flatMap((error) => (error ? [{ level: "error", ...error }] : []));
}

export function openRepository(client: Client, repo: string): Repository {
  const name = repositoryName(repo);
  const path = `/repos/${name}`;

  function issuePath(id: string): string {
    const number = ISSUE_NUMBER.exec(id)?.[1];
    if (!number) throw new BoardError("not-found", `'${id}' is not the number of a GitHub issue.`);
    return `${path}/issues/${number}`;
  }

  const unlessMissing: Repository["unlessMissing"] = async (read, options) => {
    try {
      return await read;
    } catch (error) {
      if (!failedWith(error, "not-found")) throw error;
      const { has_issues } = await client.get(path, repositoryReply, options);
      if (!has_issues)
        throw new BoardError("forbidden", `Issues are turned off in ${name}. Turn them on in its settings.`);
      return undefined;
    }
  };

  const issue: Repository["issue"] = async (id, options) => {
    if (!ISSUE_NUMBER.test(id)) return undefined;
    const found = await unlessMissing(client.get(issuePath(id), issueReply, options), options);
    return found?.pull_request ? undefined : found;
  };

  return {
    name,
    path,
    issuePath,
    unlessMissing,
    holds: ({ repository_url = "", pull_request }) =>
      !pull_request && repository_url.toLowerCase().endsWith(path.toLowerCase()),
    issue,
    async existing(id, options) {
      const found = await issue(id, options);
      if (!found) throw new BoardError("not-found", `There is no issue ${id} in ${name}.`);
      return found;
    },
    isPublic: async (options) => (await client.get(path, repositoryReply, options)).private === false,
    diagnose: async (options) => findingsOf(await client.get(path, repositoryReply, options)),
  };
}
