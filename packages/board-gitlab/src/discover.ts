import { type BoardChoice, InputError } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { ROLES } from "./people.js";
import { openProject } from "./project.js";
import { type ProjectFacts, projectReply } from "./replies.js";

const WORKABLE = {
  membership: true,
  min_access_level: ROLES.planner,
  with_issues_enabled: true,
  archived: false,
  simple: true,
  order_by: "last_activity_at",
};

async function named(client: Client, repo: string): Promise<ProjectFacts> {
  try {
    return await openProject(client, repo).facts();
  } catch (error) {
    throw failedWith(error, "forbidden") ? new InputError(error.message) : error;
  }
}

/** The project that is named, or else all that the agents could work on. */
export async function discover(client: Client, repo: string | undefined): Promise<BoardChoice[]> {
  const projects = repo
    ? [await named(client, repo)]
    : await all(client.list("/projects", projectReply, { query: WORKABLE }));
  return projects.map(({ path_with_namespace: path }) => ({ label: path, options: { repo: path } }));
}
