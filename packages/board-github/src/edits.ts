// Only GraphQL tells who edited a comment, and what a description said before.
import type { CallOptions } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { accountReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** `undefined` when the server or the token does not support the query. An outage still throws. */
function ask<Data>(
  client: Client,
  query: string,
  shape: z.ZodType<Data>,
  options?: CallOptions,
): Promise<Data | undefined> {
  return client.graphql(query, shape.optional().catch(undefined), options).catch((error: unknown) => {
    if (failedWith(error, "not-found", "forbidden", "invalid")) return undefined;
    throw error;
  });
}

/** The login of the account that last edited a comment. */
export async function lastEditor(
  client: Client,
  nodeId: string,
  options?: CallOptions,
): Promise<string | undefined> {
  const query = `{ node(id: ${JSON.stringify(nodeId)}) { ... on IssueComment { editor { login } } } }`;
  return (await ask(client, query, z.object({ node: z.object({ editor: accountReply }) }), options))?.node
    .editor.login;
}

// Despite its name, `diff` holds the whole text after the edit. It is null for a revision that was deleted.
const edit = z.object({ editedAt: z.string(), diff: z.string().nullish() });
const historyReply = z.object({
  repository: z.object({ issue: z.object({ userContentEdits: z.object({ nodes: z.array(edit) }) }) }),
});

/** The latest versions of an issue's description, newest first. */
export async function descriptionHistory(
  client: Client,
  repository: Repository,
  id: string,
  options?: CallOptions,
): Promise<(string | undefined)[]> {
  const [owner, name] = repository.name.split("/");
  const query = `{ repository(owner: "${owner}", name: "${name}") { issue(number: ${id.replace("#", "")}) {
    userContentEdits(first: 2) { nodes { editedAt diff } }
  } } }`;
  const edits =
    (await ask(client, query, historyReply, options))?.repository.issue.userContentEdits.nodes ?? [];
  return edits.sort((a, b) => b.editedAt.localeCompare(a.editedAt)).map(({ diff }) => diff ?? undefined);
}
