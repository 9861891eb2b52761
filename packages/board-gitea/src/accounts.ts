import type { CallOptions } from "@joan-agents/core";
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

/** Keeps the promise, so that threads read side by side share one request. One that fails is dropped. */
function remembered<Value>(
  read: (options?: CallOptions) => Promise<Value>,
): (options?: CallOptions) => Promise<Value> {
  let kept: { value: Promise<Value>; until: number } | undefined;
  return (options) => {
    if (!kept || kept.until <= Date.now()) {
      kept = { value: read(options), until: Date.now() + REMEMBER_MS };
      kept.value.catch(() => {
        kept = undefined;
      });
    }
    return kept.value;
  };
}

export function createAccounts(client: Client, repository: Repository): Accounts {
  const self = remembered((options) => client.get("/user", userReply, options));
  const trusted = remembered(async (options) => [
    await self(options),
    ...(await client.get(`${repository.path}/assignees`, z.array(userReply), options)),
  ]);
  return { self, trusted };
}
