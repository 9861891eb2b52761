import type { Board, CallOptions, Relations } from "@joan-agents/core";
import type { Client } from "./client.js";
import { createRelation, readRelations, updateIssue } from "./operations.js";
import type { LinkedIssue } from "./replies.js";
import type { Scope } from "./scope.js";

/** Sub-issues, and relations of the type `blocks`. */
export function issueRelations(client: Client, scope: Scope): Pick<Board, "getRelations" | "linkTask"> {
  const onBoard = (issues: (LinkedIssue | null)[]): string[] =>
    issues.flatMap((issue) => (issue && !issue.trashed && scope.contains(issue) ? issue.id : []));

  async function getRelations(id: string, options?: CallOptions): Promise<Relations> {
    const { parent, children, inverseRelations } = (await client.send(readRelations, { id }, options)).issue;
    const blocking = inverseRelations.nodes.filter(({ type }) => type === "blocks");
    return {
      parent: onBoard([parent])[0],
      // Linear lists the newest first.
      children: onBoard(children.nodes).reverse(),
      blockers: onBoard(blocking.map(({ issue }) => issue)).reverse(),
    };
  }

  return {
    getRelations,
    async linkTask(id, { kind, taskId }, options) {
      if (kind === "parent") {
        await client.send(updateIssue, { id, input: { parentId: taskId } }, options);
      } else if (!(await getRelations(id, options)).blockers.includes(taskId)) {
        const input = { type: "blocks", issueId: taskId, relatedIssueId: id };
        await client.send(createRelation, { input }, options);
      }
      return true;
    },
  };
}
