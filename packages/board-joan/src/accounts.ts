import type { Author, Clock } from "@joan-agents/core";
import type { JoanApi } from "./api.js";

export type Account = Partial<Pick<Author, "name" | "email" | "self" | "unconfirmed">>;
type Accounts = Map<string, Account>;
/** The known accounts, among them each of `ids`. */
export type AccountBook = (ids: string[], signal?: AbortSignal) => Promise<Accounts>;

const FRESH_FOR_MS = 60 * 60_000;

/**
 * What tasks and comments do not tell about people, by account id. It is read once an hour, and whenever an id is new.
 */
export function accountBook(api: JoanApi, projectId: string, clock: Clock): AccountBook {
  const accounts: Accounts = new Map();
  let readAt = clock.now();

  return async (ids, signal) => {
    const isStale = clock.now() - readAt > FRESH_FOR_MS;
    if (!api.me || ids.every((id) => accounts.has(id) && !isStale)) return accounts;

    const [me, { members }] = await Promise.all([api.me(signal), api.project(projectId, signal)]);
    const people = [...(members ?? []), { ...me, user_id: me.id, role: undefined }];
    for (const id of [...accounts.keys(), ...ids, ...people.map(({ user_id }) => user_id)]) {
      const person = people.findLast(({ user_id }) => user_id === id);
      accounts.set(id, {
        name: person?.name ?? undefined,
        email: person?.email ?? undefined,
        self: id === me.id,
        // A member who can only read cannot comment, so this one was demoted after commenting.
        unconfirmed: person?.role === "read_only",
      });
    }
    readAt = clock.now();
    return accounts;
  };
}
