import type { Author, CallOptions } from "@joan-agents/core";
import { failedWith, lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { JiraProject } from "./project.js";
import { type Account, accountReply, type IssueComment } from "./replies.js";

/** Describes the accounts that write in a project. */
export interface People {
  /** The account that the agents write as. */
  self(options?: CallOptions): Promise<Author>;
  authorOf(comment: IssueComment, options?: CallOptions): Promise<Author>;
  /** Whether Jira tells our account who is a member of the project. If not, everyone else is unconfirmed. */
  canConfirm(options?: CallOptions): Promise<boolean>;
}

const PERMISSION_TTL_MS = 5 * 60_000;

function describe({ accountId, accountType, displayName, emailAddress }: Partial<Account>) {
  return {
    id: accountId ?? "",
    name: displayName ?? "Anonymous",
    email: emailAddress || undefined,
    bot: accountType === "app",
  };
}

export function openPeople(client: Client, project: JiraProject): People {
  const permissions = lookUpCache<boolean>(PERMISSION_TTL_MS);

  /** Whether a search for users finds the account, or `undefined` if our own account may not make that search. */
  async function finds(
    path: string,
    query: { accountId: string } & Record<string, string>,
    options?: CallOptions,
  ): Promise<boolean | undefined> {
    try {
      const found = await client.json("GET", path, z.array(accountReply), { ...options, query });
      return found.some(({ accountId }) => accountId === query.accountId);
    } catch (error) {
      // Jira also answers 401 to an account that may not search for users, so check whether the token still works.
      if (failedWith(error, "auth")) await client.account(options);
      else if (!failedWith(error, "forbidden", "not-found", "invalid")) throw error;
      return undefined;
    }
  }

  /** Only a project's admin may ask who can edit. For other accounts, the nearest test is who can be assigned an issue. */
  async function canEdit(accountId: string, options?: CallOptions): Promise<boolean | undefined> {
    const editors = { accountId, projectKey: project.key, permissions: "EDIT_ISSUES" };
    return (
      (await finds("/user/permission/search", editors, options)) ??
      (await finds("/user/assignable/search", { accountId, project: project.key }, options))
    );
  }

  async function self(options?: CallOptions): Promise<Author> {
    return { ...describe((await project.facts(options)).self), trusted: true, self: true };
  }

  return {
    self,
    canConfirm: async (options) => (await canEdit((await self(options)).id, options)) !== undefined,
    async authorOf({ author: account, jsdPublic }, options) {
      const facts = await project.facts(options);
      if (account?.accountId === facts.self.accountId) return self(options);
      const author = { ...describe(account ?? {}), self: false };
      // A customer can hold an Atlassian account too. Only an internal note proves that its author is in the team.
      const isMember = account?.accountType === "atlassian" && (!facts.isService || jsdPublic === false);
      if (!isMember) return { ...author, trusted: false };
      const isConfirmed = await permissions(
        author.id,
        async () => (await canEdit(author.id, options)) ?? false,
      );
      return { ...author, trusted: true, ...(!isConfirmed && { unconfirmed: true }) };
    },
  };
}
