import type { Author, Board, CallOptions } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import { type Client, ifMissing } from "./client.js";
import type { Project } from "./project.js";
import { type Account, accountReply, memberReply } from "./replies.js";

/** GitLab's access levels. A Planner is the lowest role that can set labels. */
export const ROLES = { none: 0, planner: 15, developer: 30 };

/** How long someone can still approve after losing their role. */
const REMEMBER_MS = 60_000;
/** `@all` would notify every member of the project. */
const USERNAME = /^(?!all$)\w[\w.-]*$/i;
const BOT_NAME = /^(?:(?:project|group)_\d+_bot(?:\d*$|_)|(?:support|alert)-bot$)/;

/** Tells whose comments count. A look-up that fails throws, so that a failure is never taken for an answer. */
export interface People {
  /** The account that the token writes as. */
  self(options?: CallOptions): Promise<Account>;
  /** The access level in the project, inherited ones included. */
  role(userId: number, options?: CallOptions): Promise<number>;
  author(account: Account, options?: CallOptions): Promise<Author>;
  mention: NonNullable<Board["mention"]>;
}

export function createPeople(client: Client, project: Project, trustedBots: readonly string[]): People {
  const bots = new Set(trustedBots.map((name) => name.toLowerCase()));
  const [accounts, roles] = [lookUpCache<Account>(), lookUpCache<number>(REMEMBER_MS)];
  const account = (path: string, options?: CallOptions): Promise<Account> =>
    accounts(path, () => client.json("GET", path, accountReply, options));
  const self: People["self"] = (options) => account("/user", options);
  const role: People["role"] = (userId, options) =>
    roles(userId, async () => {
      const path = `${project.path}/members/all/${userId}`;
      const member = await client.json("GET", path, memberReply, options).catch(ifMissing);
      return member && member.membership_state !== "awaiting" ? member.access_level : ROLES.none;
    });

  async function rightsOf(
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

  const searches = lookUpCache<Account[]>(REMEMBER_MS);
  const mention: People["mention"] = async (username, options) => {
    if (!USERNAME.test(username) || BOT_NAME.test(username)) return undefined;
    // A group is mentioned in the same form as a person, so GitLab must confirm that this is a user.
    const [user] = await searches(username, () =>
      client.json("GET", "/users", accountReply.array(), { ...options, query: { username } }),
    );
    return user && user.id !== (await self(options)).id ? `@${user.username}` : undefined;
  };

  return {
    self,
    role,
    mention,
    author: async (user, options) => ({
      id: user.username,
      name: user.username,
      ...(await rightsOf(user, options)),
      self: user.id === (await self(options)).id,
    }),
  };
}
