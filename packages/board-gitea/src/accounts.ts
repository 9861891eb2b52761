import type { Author, Board, CallOptions } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { type User, userReply } from "./replies.js";
import type { Repository } from "./repository.js";
import { writeAccessCheck } from "./write-access.js";

/** How long someone can still approve after losing access. */
const REMEMBER_MS = 60_000;
/** The account of Gitea Actions. No other account is marked as a bot. */
const ACTIONS_ID = -2;
/** A team's name has a slash, so it does not match. */
const LOGIN = /^[a-z\d][\w.-]*$/i;

/** Tells whose comments count. A look-up that fails throws, so that a failure is never taken for an answer. */
export interface Accounts {
  /** The account that the token writes as. */
  self(options?: CallOptions): Promise<User>;
  /** That account is trusted, and so is everyone to whom issues can be assigned. */
  author(user: User, options?: CallOptions): Promise<Author>;
  mention: NonNullable<Board["mention"]>;
}

interface Members {
  assignees: User[];
  canWrite: ReturnType<typeof writeAccessCheck>;
}

export function createAccounts(client: Client, repository: Repository): Accounts {
  const own = lookUpCache<User>(REMEMBER_MS);
  const self: Accounts["self"] = (options) => own("/user", () => client.get("/user", userReply, options));
  // The assignees and their rights expire together, so that a new reader is never judged by an old list of teams.
  const memberLists = lookUpCache<Members>(REMEMBER_MS);
  const members = (options?: CallOptions): Promise<Members> =>
    memberLists("assignees", async () => {
      const assignees = await client.get(`${repository.path}/assignees`, z.array(userReply), options);
      return { assignees, canWrite: writeAccessCheck(client, repository, assignees) };
    });

  return {
    self,
    async mention(account, options) {
      const hasAddress = ({ email }: User): boolean => email?.toLowerCase() === account.toLowerCase();
      const login = account.includes("@")
        ? (await members(options)).assignees.find(hasAddress)?.login
        : account;
      const isSelf = login?.toLowerCase() === (await self(options)).login.toLowerCase();
      return login && LOGIN.test(login) && !isSelf ? `@${login}` : undefined;
    },
    async author(user, options) {
      const me = await self(options);
      const { assignees, canWrite } = await members(options);
      // The `email` in a comment is a no-reply address, so it is taken from these lists.
      const known = [me, ...assignees].find(({ id }) => id === user.id);
      const isUnconfirmed = known && known !== me && !(await canWrite(known, options));
      return {
        id: user.login,
        name: user.login,
        ...(known?.email && { email: known.email }),
        bot: user.id === ACTIONS_ID,
        trusted: known !== undefined,
        ...(isUnconfirmed && { unconfirmed: true }),
        self: known === me,
      };
    },
  };
}
