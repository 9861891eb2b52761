import type { Board } from "@joan-agents/core";
import { all, joinChanges } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { changedCommentsReply, changedIssuesReply } from "./replies.js";
import type { Repository } from "./repository.js";

const NEWEST_FIRST = "sort=updated&direction=desc";

/** Takes two requests. Comments are listed too, since editing one may not change its issue's `updated_at`. */
export function changeFeed(client: Client, repository: Repository): NonNullable<Board["listChanges"]> {
  const issuesPath = `${repository.path}/issues?state=all&${NEWEST_FIRST}`;
  const commentsPath = `${repository.path}/issues/comments?${NEWEST_FIRST}`;

  return async (since, options) => {
    if (since === undefined) {
      const [newest] = await client.get(`${issuesPath}&per_page=1`, changedIssuesReply, options);
      return { taskIds: [], asOf: newest?.updatedAt };
    }
    const from = `&since=${encodeURIComponent(since)}`;
    const issues = await all(client.list(issuesPath + from, changedIssuesReply, options));
    const comments = await repository.unlessMissing(
      all(client.list(commentsPath + from, changedCommentsReply, options)),
      options,
    );
    const changes = [...issues, ...(comments ?? [])];
    return joinChanges(changes.filter(({ updatedAt }) => Date.parse(updatedAt) >= Date.parse(since)));
  };
}
