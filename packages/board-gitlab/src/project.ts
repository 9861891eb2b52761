import { BoardError, type CallOptions, InputError } from "@joan-agents/core";
import { type Client, ifMissing } from "./client.js";
import { type Issue, issueReply, type ProjectFacts, projectReply } from "./replies.js";

/** One project's routes. */
export interface Project {
  /** Its full path, or its numeric id. */
  name: string;
  path: string;
  /** Throws `not-found` for an id that is no issue number. */
  issuePath(id: string): string;
  /** Throws `not-found` when it is gone, and `forbidden` when the whole project is out of reach. */
  issue(id: string, options?: CallOptions): Promise<Issue>;
  findIssue(id: string, options?: CallOptions): Promise<Issue | undefined>;
  update(id: string, body: object, options?: CallOptions): Promise<Issue>;
  facts(options?: CallOptions): Promise<ProjectFacts>;
}

const ISSUE_NUMBER = /^#?([1-9]\d{0,8})$/;
const PROJECT = /^(?:\d+|\w[\w.-]*(?:\/[\w.-]*\w[\w.-]*)+)$/;

/** `group/name`, from that or from a URL that the project is browsed or cloned by. */
function projectName(given: string, root: string): string {
  const address = given.trim().replace(/^git@([^:/]+):/, "ssh://$1/");
  const url = address.includes("://") ? URL.parse(address) : null;
  const server = new URL(root);
  // Otherwise a self-managed server's token would be sent to GitLab.com.
  if (url && url.hostname !== server.hostname) {
    throw new InputError(
      `\`repo\` is on ${url.hostname}, and \`apiUrl\` on ${server.hostname}. Set \`apiUrl\` (--api-url) to the project's server.`,
    );
  }
  const base = server.pathname.replace(/\/?$/, "/");
  const path = url ? url.pathname.slice(url.pathname.startsWith(base) ? base.length : 1) : address;
  const name = path.replace(/\/-\/.*|(\.git)?\/?$/, "");
  if (PROJECT.test(name)) return name;
  throw new InputError("GitLab's `repo` must be the project's full path, such as acme/web/shop, or its id.");
}

export function openProject(client: Client, repo: string): Project {
  const name = projectName(repo, client.root);
  const path = `/projects/${encodeURIComponent(name)}`;

  function issuePath(id: string): string {
    const number = ISSUE_NUMBER.exec(id)?.[1];
    if (!number) throw new BoardError("not-found", `'${id}' is not the number of a GitLab issue.`);
    return `${path}/issues/${number}`;
  }
  const issue: Project["issue"] = async (id, options) =>
    client.json("GET", issuePath(id), issueReply, options);

  return {
    name,
    path,
    issuePath,
    issue,
    findIssue: (id, options) => issue(id, options).catch(ifMissing),
    update: async (id, body, options) => client.json("PUT", issuePath(id), issueReply, { ...options, body }),
    facts: (options) => client.json("GET", path, projectReply, options),
  };
}
