import type { CallOptions } from "@joan-agents/core";
import { failedWith, lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { accountReply, type IssueComment, permissionReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** How long someone can still approve after losing write access. */
const REMEMBER_MS = 60_000;
const CAN_WRITE = ["admin", "maintain", "write", "push"];

/** Whose footers and commands count. A look-up that fails throws: it reads as neither answer. */
export interface Trust {
  /** The login that the token writes as, in lower case. */
  self(options?: CallOptions): Promise<string>;
  trusts(user: IssueComment["user"], options?: CallOptions): Promise<boolean>;
}

async function loginOf(client: Client, options?: CallOptions): Promise<string> {
  try {
    return (await client.get("/user", accountReply, options)).login;
  } catch (error) {
    if (!failedWith(error, "forbidden")) throw error;
    // The token of an app or an Actions job is no user's. GraphQL still tells whose it is.
    const { viewer } = await client.graphql(
      "{ viewer { login } }",
      z.object({ viewer: accountReply }),
      options,
    );
    return viewer.login.endsWith("[bot]") ? viewer.login : `${viewer.login}[bot]`;
  }
}

export function createTrust(client: Client, repository: Repository, trustedBots: readonly string[]): Trust {
  const bots = new Set(trustedBots.map((login) => login.toLowerCase()));
  const [own, writers] = [lookUpCache<string>(), lookUpCache<boolean>(REMEMBER_MS)];
  const self: Trust["self"] = async (options) =>
    (await own("login", () => loginOf(client, options))).toLowerCase();

  // A comment's `author_association` is no permission: it hides private members, and flatters read-only ones.
  async function canWrite(login: string, options?: CallOptions): Promise<boolean> {
    const path = `${repository.path}/collaborators/${encodeURIComponent(login)}/permission`;
    const reply = await repository.unlessMissing(client.get(path, permissionReply, options), options);
    return reply !== undefined && CAN_WRITE.includes(reply.permission);
  }

  return {
    self,
    async trusts(user, options) {
      if (!user) return false;
      const login = user.login.toLowerCase();
      if (login === (await self(options))) return true;
      return user.type === "Bot" ? bots.has(login) : writers(login, () => canWrite(user.login, options));
    },
  };
}
