import type { CallOptions, Finding } from "@joan-agents/core";
import type { Accounts } from "./accounts.js";
import type { Client } from "./client.js";
import type { RepositoryFacts, Team } from "./replies.js";
import { hasIssues, type Repository } from "./repository.js";
import { canWriteTo, isAssignableReader, listTeams } from "./write-access.js";

function findingsOf(facts: RepositoryFacts, teams: Team[]): Finding[] {
  const { full_name: name, archived, permissions } = facts;
  const readers = teams.filter(isAssignableReader).map((team) => team.name);
  const findings: (Finding | false)[] = [
    !hasIssues(facts) && {
      level: "error",
      message: `Issues are turned off in ${name}.`,
      remedy: "Turn on the built-in issue tracker in its settings.",
    },
    archived && { level: "error", message: `${name} is archived.`, remedy: "Unarchive it." },
    // `push` is about code, and a team can be allowed to write issues alone.
    !permissions.push && {
      level: teams.some((team) => canWriteTo(team, "issues") && !canWriteTo(team, "code"))
        ? "warning"
        : "error",
      message: `The token's account has no write access to ${name}.`,
      remedy: "To set labels it must be a collaborator with Write, or be in a team that can write issues.",
    },
    // An admin can ask for anyone's permission.
    readers.length > 0 &&
      !permissions.admin && {
        level: "warning",
        message: `Members of ${readers.join(", ")} can only read ${name}, and Gitea lists them with the writers. Writers whom this token cannot tell from them cannot approve.`,
        remedy:
          'Make the token\'s account an admin of the repository, or name those who may approve in "workflow.approvers".',
      },
  ];
  return findings.filter((finding) => finding !== false);
}

/** What would stop the agents, or keep a writer from approving. Throws for a token that cannot tell who is trusted. */
export async function diagnose(
  client: Client,
  repository: Repository,
  accounts: Accounts,
  options?: CallOptions,
): Promise<Finding[]> {
  const facts = await repository.facts(options);
  await accounts.author(await accounts.self(options), options);
  return findingsOf(facts, await listTeams(client, repository, options));
}
