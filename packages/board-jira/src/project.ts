import { type CallOptions, type Column, InputError } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { type Account, type Project, projectReply, type Status, statusesReply } from "./replies.js";

/** What every issue and comment is read against. */
export interface Facts {
  project: Project;
  /** Whether customers write in it. */
  isService: boolean;
  /** The account that the agents write as. */
  self: Account;
  /** Each issue type, with the statuses of its workflow. */
  types: { id: string; name: string; statuses: Status[] }[];
  columns: Column[];
}

/** One project of a site. */
export interface JiraProject {
  key: string;
  /** Read once. */
  facts(options?: CallOptions): Promise<Facts>;
  /** Reads the facts again. */
  refresh(options?: CallOptions): Promise<Facts>;
  /** An issue that was moved answers under its old id, with the key of its new project. */
  holds(issue: { key: string }): boolean;
}

const CATEGORIES = ["new", "indeterminate", "done"];

/** A project's key as Jira spells it. It goes into queries and paths, so nothing else is let through. */
function projectKey(given: string): string {
  if (/^[a-z][a-z0-9_]*$/i.test(given)) return given.toUpperCase();
  throw new InputError(`Name the Jira project by its key, such as SHOP in SHOP-12, and not as "${given}".`);
}

function columnsOf(types: Facts["types"]): Column[] {
  const statuses = new Map(types.flatMap((type) => type.statuses).map((status) => [status.id, status]));
  const stage = ({ statusCategory }: Status): number => CATEGORIES.indexOf(statusCategory?.key ?? "new");
  return [...statuses.values()].sort((a, b) => stage(a) - stage(b)).map(({ id, name }) => ({ id, name }));
}

async function readFacts(client: Client, key: string, options?: CallOptions): Promise<Facts> {
  const self = await client.account(options).catch(async (error: unknown) => {
    if (!failedWith(error, "rate-limited")) await client.refuseDataCenter(options);
    throw error;
  });
  const project = await client
    .json("GET", `/project/${key}`, projectReply, options)
    .catch((error: unknown) => {
      if (!failedWith(error, "not-found")) throw error;
      throw new InputError(
        `${client.site} has no project ${key} that this account may browse. Check \`project\`.`,
      );
    });
  // Jira still answers to an old key, but every issue would look as if it had been moved away.
  if (project.key !== key)
    throw new InputError(`The project ${key} is now ${project.key}. Put that in \`project\`.`);
  const types = await client.json("GET", `/project/${key}/statuses`, statusesReply, options);
  return {
    project,
    isService: project.projectTypeKey === "service_desk",
    self,
    types,
    columns: columnsOf(types),
  };
}

export function openProject(client: Client, given: string): JiraProject {
  const key = projectKey(given);
  let known: Promise<Facts> | undefined;

  function refresh(options?: CallOptions): Promise<Facts> {
    known = readFacts(client, key, options).catch((error: unknown) => {
      known = undefined;
      throw error;
    });
    return known;
  }

  return {
    key,
    refresh,
    facts: (options) => known ?? refresh(options),
    holds: (issue) => issue.key.startsWith(`${key}-`),
  };
}
