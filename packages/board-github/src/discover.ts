import { type BoardChoice, InputError } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { type RepositoryFacts, repositoryReply } from "./replies.js";
import { repositoryName } from "./repository.js";

const repositoriesReply = z.array(repositoryReply);

async function named(client: Client, name: string): Promise<RepositoryFacts> {
  try {
    return await client.get(`/repos/${name}`, repositoryReply);
  } catch (error) {
    throw failedWith(error, "not-found") ? new InputError(error.message) : error;
  }
}

async function writable(client: Client): Promise<RepositoryFacts[]> {
  try {
    const repositories = await all(client.list("/user/repos?sort=pushed", repositoriesReply));
    return repositories.filter(({ permissions }) => permissions?.push !== false);
  } catch (error) {
    if (!failedWith(error, "forbidden")) throw error;
    // The token of an app or an Actions job has an installation instead of a user.
    const installed = z.object({ repositories: repositoriesReply }).transform((reply) => reply.repositories);
    return all(client.list("/installation/repositories", installed));
  }
}

/** The repository that is named, or else all that the agents could work on. */
export async function discover(client: Client, repo: string | undefined): Promise<BoardChoice[]> {
  const repositories = repo
    ? [await named(client, repositoryName(repo))]
    : (await writable(client)).filter(({ has_issues, archived }) => has_issues && !archived);
  return repositories.map(({ full_name }) => ({ label: full_name, options: { repo: full_name } }));
}
