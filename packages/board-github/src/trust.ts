import type { Author, CallOptions } from "@joan-agents/core";
import { failedWith, lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { accountReply, type IssueComment, permissionReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** How long someone can still approve after losing write access. */
const REMEMBER_MS = 60_000;
const CAN_WRITE = ["admin", "maintain", "write", "push"];

/** Tells whose comments count. A look-up that fails throws, so that a failure is never taken for an answer. */
export interface Trust {
  /** The account that the token writes as. */
  self(options?: CallOptions): Promise<Author>;
  author(user: IssueComment["user"], options?: CallOptions): Promise<Author>;
}

async function loginOf(client: Client, options?: CallOptions): Promise<string> {
  try {
    return (await client.get("/user", accountReply, options)).login;
  } catch (error) {
    if (!failedWith(error, "forbidden")) throw error;
    // The token of an app or an Actions job does not belong to a user, so only GraphQL gives its login.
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
  const self: Trust["self"] = async (options) => {
    const login = await own("login", () => loginOf(client, options));
    return { id: login, name: login, bot: login.endsWith("[bot]"), trusted: true, self: true };
  };

  // A comment's `author_association` cannot be used: it hides private members, and includes read-only ones.
  async function canWrite(login: string, options?: CallOptions): Promise<boolean> {
    const path = `${repository.path}/collaborators/${encodeURIComponent(login)}/permission`;
    const reply = await repository.unlessMissing(client.get(path, permissionReply, options), options);
    return reply !== undefined && CAN_WRITE.includes(reply.permission);
  }

  return {
    self,
    async author(user, options) {
      if (!user) return { id: "", name: "ghost", bot: false, trusted: false, self: false };
      const login = user.login.toLowerCase();
      const bot = user.type === "Bot";
      const isSelf = login === (await self(options)).id.toLowerCase();
      const trusted =
        isSelf || (bot ? bots.has(login) : await writers(login, () => canWrite(user.login, options)));
      return { id: user.login, name: user.login, bot, trusted, self: isSelf };
    },
  };
}
