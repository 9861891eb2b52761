import type { Board } from "@joan-agents/core";
import { all, joinChanges } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { commentsReply, issuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** Takes two requests. Comments are listed too, since editing one does not change its issue's `updated_at`. */
export function changeFeed(client: Client, { path }: Repository): NonNullable<Board["listChanges"]> {
  return async (since, options) => {
    if (since === undefined) {
      // Issues cannot be sorted by their last change, so the feed starts at the server's time.
      const { headers } = await client.send("GET", path, options);
      const now = Date.parse(headers.get("date") ?? "");
      return Number.isNaN(now) ? undefined : { taskIds: [], asOf: new Date(now).toISOString() };
    }
    const request = { ...options, query: { since } };
    // Issues are listed last. Otherwise a later comment could advance `asOf` past a change that the list missed.
    const comments = await all(client.list(`${path}/issues/comments`, commentsReply, request));
    const issues = await all(client.list(`${path}/issues?state=all&type=issues`, issuesReply, request));
    return joinChanges([
      ...comments.map(({ issue_url, updated_at }) => ({
        id: /\d+$/.exec(issue_url)?.[0],
        updatedAt: updated_at,
      })),
      ...issues.map(({ number, updated_at }) => ({ id: String(number), updatedAt: updated_at })),
    ]);
  };
}
