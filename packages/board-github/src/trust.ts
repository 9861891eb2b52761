import { type CallOptions, systemClock } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import { LRUCache } from "lru-cache";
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
  // Look-ups are kept as promises, so that threads read side by side share them. One that fails is dropped.
  let ownLogin: Promise<string> | undefined;
  const answers = new LRUCache<string, Promise<boolean>>({
    max: 10_000,
    ttl: REMEMBER_MS,
    ttlResolution: 0,
    perf: systemClock,
  });

  async function self(options?: CallOptions): Promise<string> {
    ownLogin ??= loginOf(client, options).catch((error: unknown) => {
      ownLogin = undefined;
      throw error;
    });
    return (await ownLogin).toLowerCase();
  }

  // A comment's `author_association` is no permission: it hides private members, and flatters read-only ones.
  async function lookUp(login: string, options?: CallOptions): Promise<boolean> {
    const path = `${repository.path}/collaborators/${encodeURIComponent(login)}/permission`;
    const reply = await repository.unlessMissing(client.get(path, permissionReply, options), options);
    return reply !== undefined && CAN_WRITE.includes(reply.permission);
  }

  function canWrite(login: string, options?: CallOptions): Promise<boolean> {
    const remembered = answers.get(login);
    if (remembered) return remembered;
    const answer = lookUp(login, options);
    answers.set(login, answer);
    answer.catch(() => answers.delete(login));
    return answer;
  }

  return {
    self,
    async trusts(user, options) {
      if (!user) return false;
      const login = user.login.toLowerCase();
      if (login === (await self(options))) return true;
      return user.type === "Bot" ? bots.has(login) : canWrite(user.login, options);
    },
  };
}
