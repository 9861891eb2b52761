import type { Board, CallOptions, Relations } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { databaseIdReply, type Issue, issueReply, linkedIssuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** GitHub answers 404 for an issue without a parent, and so does an older Enterprise Server for all of these routes. */
function orNone(error: unknown): Issue[] {
  if (failedWith(error, "not-found")) return [];
  throw error;
}

/** Sub-issues and dependencies. */
export function issueRelations(
  client: Client,
  repository: Repository,
): Pick<Board, "getRelations" | "linkTask"> {
  const onBoard = (issues: Issue[]): string[] =>
    issues.filter(repository.holds).map(({ number }) => String(number));

  async function getRelations(id: string, options?: CallOptions): Promise<Relations> {
    const path = repository.issuePath(id);
    const list = (route: string): Promise<Issue[]> =>
      all(client.list(`${path}/${route}`, linkedIssuesReply, options)).catch(orNone);
    const parents = await client.get(`${path}/parent`, issueReply, options).then((issue) => [issue], orNone);
    return {
      parent: onBoard(parents)[0],
      children: onBoard(await list("sub_issues")),
      blockers: onBoard(await list("dependencies/blocked_by")),
    };
  }

  async function databaseId(id: string, options?: CallOptions): Promise<number> {
    return (await client.get(repository.issuePath(id), databaseIdReply, options)).id;
  }

  return {
    getRelations,
    async linkTask(id, { kind, taskId }, options) {
      const [path, body] =
        kind === "parent"
          ? [`${repository.issuePath(taskId)}/sub_issues`, { sub_issue_id: await databaseId(id, options) }]
          : [
              `${repository.issuePath(id)}/dependencies/blocked_by`,
              { issue_id: await databaseId(taskId, options) },
            ];
      try {
        await client.json("POST", path, issueReply, { ...options, body });
        return true;
      } catch (error) {
        if (!failedWith(error, "invalid", "not-found")) throw error;
        // A link that exists is refused in the same way as a second parent or a cycle.
        const { parent, blockers } = await getRelations(id, options);
        return kind === "parent" ? parent === taskId : blockers.includes(taskId);
      }
    },
  };
}
