// Markdown has no mentions. One is written as a link to the person's profile, and becomes a mention node when it is posted.
import type { AdfNode } from "@joan-agents/adf";
import type { Board, CallOptions } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { JiraProject } from "./project.js";
import { type Account, accountReply } from "./replies.js";

/** Notifies people in comments. */
export interface Mentions extends Required<Pick<Board, "mention">> {
  /** Converts only the links that `mention` returned, so that quoted text cannot notify other people. */
  withMentionNodes(node: AdfNode): AdfNode;
}

export function openMentions(client: Client, project: JiraProject): Mentions {
  const nodesByLink = new Map<unknown, AdfNode>();

  async function findAccount(idOrEmail: string, options?: CallOptions): Promise<Account | undefined> {
    if (/^[\w:-]+$/.test(idOrEmail))
      return client.json("GET", "/user", accountReply, { ...options, query: { accountId: idOrEmail } });
    if (!/^\S+@\S+$/.test(idOrEmail)) return undefined;
    const request = { ...options, query: { query: idOrEmail, project: project.key } };
    const found = await client.json("GET", "/user/assignable/search", z.array(accountReply), request);
    return found.find(({ emailAddress }) => emailAddress?.toLowerCase() === idOrEmail.toLowerCase());
  }

  function withMentionNodes(node: AdfNode): AdfNode {
    if (node.content) return { ...node, content: node.content.map(withMentionNodes) };
    return nodesByLink.get(node.marks?.find(({ type }) => type === "link")?.attrs?.href) ?? node;
  }

  return {
    withMentionNodes,
    async mention(idOrEmail, options) {
      const { self } = await project.facts(options);
      const account = await findAccount(idOrEmail, options).catch((error: unknown) => {
        // Jira also answers 401 to an account that may not search for users.
        if (failedWith(error, "not-found", "forbidden", "invalid", "auth")) return undefined;
        throw error;
      });
      if (account?.accountType !== "atlassian" || account.accountId === self.accountId) return undefined;
      const text = `@${(account.displayName ?? "").replace(/[^\p{L}\p{M}\p{N} .'-]/gu, "")}`;
      const link = `${client.site}/jira/people/${encodeURIComponent(account.accountId)}`;
      nodesByLink.set(link, { type: "mention", attrs: { id: account.accountId, text } });
      return `[${text}](${link})`;
    },
  };
}
