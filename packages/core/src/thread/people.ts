// Whose comments, approvals and footers count.
import type { Author, Task } from "../contracts/task.js";
import type { Workflow } from "../workflow/options.js";
import type { PersonEvent } from "./events.js";

export function isListed({ id, email }: Pick<Author, "id" | "email">, list: readonly string[]): boolean {
  return list.some((entry) => entry !== "" && (entry === id || entry.toLowerCase() === email?.toLowerCase()));
}

/** On a board that does not name the reporter, anyone may be the reporter. */
export function roleOf({ id, trusted }: Author, { reporterId }: Task): PersonEvent["role"] {
  if (trusted) return "team";
  return !reporterId || id === reporterId ? "reporter" : "outsider";
}

/** Whether this author can approve a plan or a split, and ask for a revision. */
export function mayApprove(author: Author, { approvers }: Workflow): boolean {
  if (!author.trusted) return false;
  return approvers.length > 0 ? isListed(author, approvers) : !author.unconfirmed;
}

/** A tag does not show who set it, so it approves only where everyone who can set one may approve. */
export const mayApproveByTag = ({ approvers, guestsCanTag }: Workflow): boolean =>
  approvers.length === 0 && !guestsCanTag;

/**
 * Whether a footer from this author marks a comment as the agents'. Footers are not signed, and a forged one could
 * pass a plan off as approved, so they count only from the agents' accounts and from people who may approve.
 */
export function mayPostAsAgent(author: Author, workflow: Workflow): boolean {
  if (author.self || isListed(author, workflow.agentAccounts) || mayApprove(author, workflow)) return true;
  // An adapter that cannot tell its own account may be writing as any confirmed member of the team.
  return author.self === undefined && author.trusted && !author.unconfirmed;
}
