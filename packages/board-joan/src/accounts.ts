import type { Clock } from "@joan-agents/core";
import type { JoanApi } from "./api.js";

type Accounts = Map<string, { name?: string; email?: string }>;

const FRESH_FOR_MS = 60 * 60_000;

/**
 * Names and e-mail addresses by account id, which comments lack and `approvers` may need.
 * They are read once an hour, and when an id is new.
 */
export function accountBook(
  api: JoanApi,
  projectId: string,
  clock: Clock,
): (ids: string[], signal?: AbortSignal) => Promise<Accounts> {
  const accounts: Accounts = new Map();
  let readAt = clock.now();

  return async (ids, signal) => {
    const isStale = clock.now() - readAt > FRESH_FOR_MS;
    if (!api.me || ids.every((id) => accounts.has(id) && !isStale)) return accounts;

    const [me, { members }] = await Promise.all([api.me(signal), api.project(projectId, signal)]);
    for (const id of [...accounts.keys(), ...ids]) accounts.set(id, {});
    for (const { user_id, name, email } of [...(members ?? []), { ...me, user_id: me.id }]) {
      accounts.set(user_id, { name: name ?? undefined, email: email ?? undefined });
    }
    readAt = clock.now();
    return accounts;
  };
}
