import type { Board } from "@joan-agents/core";
import type { Client } from "./client.js";
import { readChanges } from "./operations.js";
import type { Scope } from "./scope.js";

/** One request. Comments and documents are asked for too, since a change to one may not update its issue's time. */
export function changeFeed(client: Client, scope: Scope): NonNullable<Board["listChanges"]> {
  return async (since, options) => {
    const updatedAt = since && { gte: since };
    const filter = { ...scope.filter, updatedAt };
    const ofIssues = { issue: scope.filter, updatedAt };
    const variables = { ...scope.variables, filter, comments: ofIssues, documents: ofIssues };
    const { teams, issues, comments, documents } = await client.send(readChanges, variables, options);
    scope.confirm(teams.nodes);

    const changes = [
      ...issues.nodes.map(({ id, updatedAt }) => ({ issue: { id }, updatedAt })),
      ...comments.nodes,
      ...documents.nodes,
    ];
    const times = changes.map((change) => change.updatedAt).sort((a, b) => Date.parse(b) - Date.parse(a));
    if (since === undefined) return { taskIds: [], asOf: times[0] };
    // A full read brings issues by the page, so it is cheaper than reading this many one by one.
    if ([issues, comments, documents].some(({ pageInfo }) => pageInfo.hasNextPage)) return undefined;
    return { taskIds: [...new Set(changes.flatMap(({ issue }) => issue?.id ?? []))], asOf: times[0] };
  };
}
