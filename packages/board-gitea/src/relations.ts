import type { Board, CallOptions } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { blockersReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** Dependencies. Gitea has no parents or sub-issues. */
export function issueRelations(
  client: Client,
  repository: Repository,
): Pick<Board, "getRelations" | "linkTask"> {
  const pathOf = (id: string): string => `${repository.issuePath(id)}/dependencies`;

  /** `undefined` when the repository has dependencies turned off. */
  async function blockersOf(id: string, options?: CallOptions): Promise<string[] | undefined> {
    try {
      return (await all(client.list(pathOf(id), blockersReply, options)))
        .filter((issue) => !issue.pull_request && repository.isNamed(issue.repository?.full_name))
        .map(({ number }) => String(number));
    } catch (error) {
      if (!failedWith(error, "not-found")) throw error;
      await repository.existing(id, options);
      return undefined;
    }
  }

  return {
    getRelations: async (id, options) => ({ children: [], blockers: (await blockersOf(id, options)) ?? [] }),
    async linkTask(id, { kind, taskId }, options) {
      // Gitea would let an issue block itself, which could then never be closed.
      if (kind === "parent" || id === taskId) return false;
      // It answers 500 to a link that exists, in either direction, so both are looked for first.
      const blockers = await blockersOf(id, options);
      if (blockers?.includes(taskId)) return true;
      if (!blockers || (await blockersOf(taskId, options))?.includes(id)) return false;
      const [owner, repo] = repository.name.split("/");
      await client.send("POST", pathOf(id), { ...options, body: { owner, repo, index: Number(taskId) } });
      return true;
    },
  };
}
