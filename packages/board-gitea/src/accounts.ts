import type { CallOptions } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { type User, userReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** How long someone can still approve after losing access. */
const REMEMBER_MS = 60_000;

/** Whose footers and commands count. A look-up that fails throws: it reads as neither answer. */
export interface Accounts {
  /** The account that the token writes as. */
  self(options?: CallOptions): Promise<User>;
  /** That account, and those that issues can be assigned to. Only admins may ask for another's permission. */
  trusted(options?: CallOptions): Promise<User[]>;
}

export function createAccounts(client: Client, repository: Repository): Accounts {
  const [own, assignees] = [lookUpCache<User>(REMEMBER_MS), lookUpCache<User[]>(REMEMBER_MS)];
  const path = `${repository.path}/assignees`;
  const self: Accounts["self"] = (options) => own("/user", () => client.get("/user", userReply, options));
  return {
    self,
    trusted: async (options) => [
      await self(options),
      ...(await assignees(path, () => client.get(path, z.array(userReply), options))),
    ],
  };
}
