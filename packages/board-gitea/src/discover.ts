import { type BoardChoice, InputError } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { type RepositoryFacts, repositoryReply } from "./replies.js";
import { hasIssues, openRepository } from "./repository.js";

async function repositories(client: Client, repo: string | undefined): Promise<RepositoryFacts[]> {
  if (repo) return [await openRepository(client, repo).facts()];
  const reachable = await all(client.list("/user/repos", z.array(repositoryReply)));
  return reachable.filter((facts) => hasIssues(facts) && !facts.archived);
}

/** The repository that is named, or else all that the agents could work on. */
export async function discover(client: Client, repo: string | undefined): Promise<BoardChoice[]> {
  try {
    const found = await repositories(client, repo);
    return found.map(({ full_name }) => ({ label: full_name, options: { repo: full_name } }));
  } catch (error) {
    throw failedWith(error, "not-found") ? new InputError(error.message) : error;
  }
}
