import type { Board } from "@joan-agents/core";
import { joinChanges } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { readChanges } from "./operations.js";
import type { Scope } from "./scope.js";

/** Takes one request. Comments and documents are asked for too, since a change to one may not update its issue's time. */
export function changeFeed(client: Client, scope: Scope): NonNullable<Board["listChanges"]> {
  return async (since, options) => {
    const updatedAt = since && { gte: since };
    const filter = { ...scope.filter, updatedAt };
    const ofIssues = { issue: scope.filter, updatedAt };
    const variables = { ...scope.variables, filter, comments: ofIssues, documents: ofIssues };
    const { teams, issues, comments, documents } = await client.send(readChanges, variables, options);
    scope.confirm(teams.nodes);

    const changes = joinChanges([
      ...issues.nodes,
      ...[...comments.nodes, ...documents.nodes].map(({ issue, updatedAt }) => ({
        id: issue?.id,
        updatedAt,
      })),
    ]);
    if (since === undefined) return { ...changes, taskIds: [] };
    // A full read brings issues by the page, so it is cheaper than reading this many one by one.
    return [issues, comments, documents].some(({ pageInfo }) => pageInfo.hasNextPage) ? undefined : changes;
  };
}
