import type { Board } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { findUser } from "./operations.js";

/** A profile's address changes with its display name. */
const REMEMBER_MS = 60 * 60_000;

/** Linear turns the plain address of a profile into a mention. `@name` notifies nobody. */
export function profileMentions(client: Client): NonNullable<Board["mention"]> {
  const profiles = lookUpCache<string | undefined>(REMEMBER_MS);
  return (account, options) =>
    profiles(account, async () => {
      const isId = z.guid().safeParse(account).success;
      const filter = isId ? { id: { eq: account } } : { email: { eqIgnoreCase: account } };
      const [user] = (await client.send(findUser, { filter }, options)).users.nodes;
      return user?.isMentionable && !user.app && !user.isMe ? user.url : undefined;
    });
}
