import { type Author, type CallOptions, systemClock } from "@joan-agents/core";
import { LRUCache } from "lru-cache";
import { type Client, ifMissing } from "./client.js";
import type { Project } from "./project.js";
import { type Account, accountReply, memberReply } from "./replies.js";

/** GitLab's access levels. A Planner is the lowest role that can set labels. */
export const ROLES = { none: 0, planner: 15, developer: 30 };

/** How long someone can still approve after losing their role. */
const REMEMBER_MS = 60_000;
const BOT_NAME = /^(?:(?:project|group)_\d+_bot(?:\d*$|_)|(?:support|alert)-bot$)/;

/** Who is who. A look-up that fails throws: it reads as neither answer. */
export interface People {
  /** The account that the token writes as. */
  self(options?: CallOptions): Promise<Account>;
  /** The access level in the project, inherited ones included. */
  role(userId: number, options?: CallOptions): Promise<number>;
  author(account: Account, options?: CallOptions): Promise<Author>;
}

/** Keeps look-ups as promises, so that threads read side by side share them. One that fails is dropped. */
function remembered<Key extends number | string, Value>(
  lookUp: (key: Key, options?: CallOptions) => Promise<Value>,
  ttl?: number,
): (key: Key, options?: CallOptions) => Promise<Value> {
  const answers = new LRUCache<Key, Promise<Value>>({
    max: 10_000,
    ttl,
    ttlResolution: 0,
    perf: systemClock,
  });
  return (key, options) => {
    const known = answers.get(key);
    if (known) return known;
    const answer = lookUp(key, options);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}

export function createPeople(client: Client, project: Project, trustedBots: readonly string[]): People {
  const bots = new Set(trustedBots.map((name) => name.toLowerCase()));
  const account = remembered((path: string, options) => client.json("GET", path, accountReply, options));
  const self: People["self"] = (options) => account("/user", options);
  const role = remembered(async (userId: number, options) => {
    const path = `${project.path}/members/all/${userId}`;
    const member = await client.json("GET", path, memberReply, options).catch(ifMissing);
    return member && member.membership_state !== "awaiting" ? member.access_level : ROLES.none;
  }, REMEMBER_MS);

  async function standing(
    { id, username }: Account,
    options?: CallOptions,
  ): Promise<Pick<Author, "bot" | "trusted">> {
    const own = await self(options);
    if (id === own.id) return { bot: own.bot ?? BOT_NAME.test(username), trusted: true };
    if (bots.has(username.toLowerCase())) return { bot: true, trusted: true };
    if (BOT_NAME.test(username)) return { bot: true, trusted: false };
    const level = await role(id, options);
    // GitLab allows 300 profiles in ten minutes, which a public project's passers-by would use up.
    const profile =
      level === ROLES.none ? undefined : await account(`/users/${id}`, options).catch(ifMissing);
    const bot = profile?.bot === true;
    return { bot, trusted: !bot && level >= ROLES.developer };
  }

  return {
    self,
    role,
    author: async (user, options) => ({
      id: user.username,
      name: user.username,
      ...(await standing(user, options)),
    }),
  };
}
