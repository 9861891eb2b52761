import type { Board } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { commentsReply, issuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** Two requests. Comments are asked for too, since editing one does not stamp its issue. */
export function changeFeed(client: Client, { path }: Repository): NonNullable<Board["listChanges"]> {
  return async (since, options) => {
    if (since === undefined) {
      // Issues cannot be sorted by their last change, so the feed starts at the server's time.
      const { headers } = await client.send("GET", path, options);
      const now = Date.parse(headers.get("date") ?? "");
      return Number.isNaN(now) ? undefined : { taskIds: [], asOf: new Date(now).toISOString() };
    }
    const request = { ...options, query: { since } };
    // Issues come last, so that none can change after it was asked for and before the newest stamp.
    const comments = await all(client.list(`${path}/issues/comments`, commentsReply, request));
    const issues = await all(client.list(`${path}/issues?state=all&type=issues`, issuesReply, request));
    const changes = [
      ...comments.map(({ issue_url, updated_at }) => ({ id: /\d+$/.exec(issue_url)?.[0], at: updated_at })),
      ...issues.map(({ number, updated_at }) => ({ id: String(number), at: updated_at })),
    ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    return { taskIds: [...new Set(changes.flatMap(({ id }) => id ?? []))], asOf: changes[0]?.at };
  };
}
