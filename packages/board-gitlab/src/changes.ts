import type { Board, CallOptions } from "@joan-agents/core";
import { all, joinChanges } from "@joan-agents/core/adapter";
import * as z from "zod";
import { type Client, ifMissing } from "./client.js";
import type { Project } from "./project.js";
import { time } from "./replies.js";

const NEWEST_FIRST = { state: "all", order_by: "updated_at", sort: "desc" };

const changedIssue = z.object({ iid: z.number(), updated_at: time });
type Change = z.infer<typeof changedIssue>;

const commentEvent = z.object({
  created_at: time,
  note: z.object({ noteable_type: z.string().nullish(), noteable_iid: z.number().nullish() }).nullish(),
});

/** Takes two requests. A note changes its issue's `updated_at` at most once a minute, so the project's events are read too. */
export function changeFeed(client: Client, project: Project): NonNullable<Board["listChanges"]> {
  const issuesPath = `${project.path}/issues`;

  async function commented(since: string, options?: CallOptions): Promise<Change[]> {
    // One page, since comments on merge requests can fill any number. It is small, since each event holds a whole note.
    const query = { action: "commented", sort: "desc", per_page: 20 };
    const events = await client.json("GET", `${project.path}/events`, z.array(commentEvent), {
      ...options,
      query,
    });
    return events.flatMap(({ created_at, note }) =>
      note?.noteable_type === "Issue" && note.noteable_iid && Date.parse(created_at) >= Date.parse(since)
        ? { iid: note.noteable_iid, updated_at: created_at }
        : [],
    );
  }

  return async (since, options) => {
    if (since === undefined) {
      const query = { ...NEWEST_FIRST, per_page: 1 };
      const [newest] = await client.json("GET", issuesPath, z.array(changedIssue), { ...options, query });
      return { taskIds: [], asOf: newest?.updated_at };
    }
    const query = { ...NEWEST_FIRST, updated_after: since };
    const changes = [
      ...(await all(client.list(issuesPath, changedIssue, { ...options, query }))),
      // A note that is missing here is found some minutes later, by the runner's overlap.
      ...((await commented(since, options).catch(ifMissing)) ?? []),
    ];
    return joinChanges(changes.map(({ iid, updated_at }) => ({ id: String(iid), updatedAt: updated_at })));
  };
}
