import type { CallOptions, Finding } from "@joan-agents/core";
import type { Accounts } from "./accounts.js";
import type { Client } from "./client.js";
import { type RepositoryFacts, type Team, teamsReply } from "./replies.js";
import { hasIssues, type Repository } from "./repository.js";

const writes = (team: Team, unit: string): boolean =>
  ["write", "admin", "owner"].includes(team.units_map?.[`repo.${unit}`] ?? "");

/** Gitea counts among the assignees whoever is in a team that can read pull requests, or write anything. */
function isTrustedReader(team: Team): boolean {
  const isAssignable = Object.entries(team.units_map ?? {}).some(
    ([unit, access]) => access === "write" || (unit === "repo.pulls" && access === "read"),
  );
  return isAssignable && !writes(team, "issues") && !writes(team, "code");
}

function findingsOf(facts: RepositoryFacts, teams: Team[]): Finding[] {
  const { full_name: name, archived, permissions } = facts;
  const readers = teams.filter(isTrustedReader).map((team) => team.name);
  const findings: (Finding | false)[] = [
    !hasIssues(facts) && {
      level: "error",
      message: `Issues are turned off in ${name}.`,
      remedy: "Turn on the built-in issue tracker in its settings.",
    },
    archived && { level: "error", message: `${name} is archived.`, remedy: "Unarchive it." },
    // `push` is about code, and a team can be allowed to write issues alone.
    !permissions.push && {
      level: teams.some((team) => writes(team, "issues") && !writes(team, "code")) ? "warning" : "error",
      message: `The token's account has no write access to ${name}.`,
      remedy: "To set labels it must be a collaborator with Write, or be in a team that can write issues.",
    },
    readers.length > 0 && {
      level: "warning",
      message: `Members of ${readers.join(", ")} cannot write to ${name}, yet they are trusted: Gitea lists them with the writers.`,
      remedy: 'Unless they may approve plans, name those who may in "workflow.approvers".',
    },
  ];
  return findings.filter((finding) => finding !== false);
}

/** What would stop the agents, or let too many approve. Throws for a token that cannot tell who is trusted. */
export async function diagnose(
  client: Client,
  repository: Repository,
  accounts: Accounts,
  options?: CallOptions,
): Promise<Finding[]> {
  const facts = await repository.facts(options);
  await accounts.trusted(options);
  // A person's repository has no teams, and answers 405.
  const teams = await client.send("GET", `${repository.path}/teams`, { ...options, accept: [405] });
  return findingsOf(facts, teams.status === 405 ? [] : teams.parse(teamsReply));
}
