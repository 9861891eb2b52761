// Gitea shows a person's permission only to the repository's admins. Everyone can list its assignees, but in an
// organisation those include the members of teams that can only read. This file tells the two apart where it can.
import type { CallOptions } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { type Team, teamsReply, type User } from "./replies.js";
import type { Repository } from "./repository.js";

const WRITE_LEVELS = ["write", "admin", "owner"];

/** Whether the team can write to this unit of the repository, such as `issues` or `code`. */
export const canWriteTo = (team: Team, unit: string): boolean =>
  WRITE_LEVELS.includes(team.units_map?.[`repo.${unit}`] ?? "");

const isWritingTeam = (team: Team): boolean =>
  ["admin", "owner"].includes(team.permission) || canWriteTo(team, "issues") || canWriteTo(team, "code");

/** Gitea lists as assignees the members of any team that can read pull requests, or can write to any unit. */
export function isAssignableReader(team: Team): boolean {
  const isAssignable = Object.entries(team.units_map ?? {}).some(
    ([unit, access]) => WRITE_LEVELS.includes(access) || (unit === "repo.pulls" && access === "read"),
  );
  return isAssignable && !isWritingTeam(team);
}

export async function listTeams(
  client: Client,
  { path }: Repository,
  options?: CallOptions,
): Promise<Team[]> {
  // A person's repository has no teams, and answers 405.
  const reply = await client.send("GET", `${path}/teams`, { ...options, accept: [405] });
  return reply.status === 405 ? [] : reply.parse(teamsReply);
}

/** Returns a check of whether one of these assignees is known to have write access. It remembers its answers. */
export function writeAccessCheck(
  client: Client,
  repository: Repository,
  assignees: User[],
): (user: User, options?: CallOptions) => Promise<boolean> {
  const [owner = ""] = repository.name.toLowerCase().split("/");
  const isPersonal = assignees.some(({ login }) => login.toLowerCase() === owner);
  const [knownTeams, answers] = [lookUpCache<Team[]>(), lookUpCache<boolean>()];

  async function canWrite(user: User, options?: CallOptions): Promise<boolean> {
    const teams = await knownTeams("teams", () => listTeams(client, repository, options));
    if (!teams.some(isAssignableReader)) return true;

    const login = encodeURIComponent(user.login);
    const ask = (path: string): ReturnType<Client["send"]> =>
      client.send("GET", path, { ...options, accept: [303, 403, 404] });
    const direct = await ask(`${repository.path}/collaborators/${login}/permission`);
    const permission = direct.status === 200 && direct.parse(z.object({ permission: z.string() })).permission;
    if (permission && WRITE_LEVELS.includes(permission)) return true;

    // The remaining requests need the scope read:organization. A team shows its members only to them and to owners.
    for (const { id } of teams.filter(isWritingTeam)) {
      if ((await ask(`/teams/${id}/members/${login}`)).status === 200) return true;
    }
    if (permission) return false;
    const role = await ask(`/users/${login}/orgs/${owner}/permissions`);
    if (role.status === 200 && role.parse(z.object({ is_owner: z.boolean() })).is_owner) return true;
    // An assignee who is outside the organisation is in no team, and so must be a collaborator who can write.
    return role.status === 200 && (await ask(`/orgs/${owner}/members/${login}`)).status === 404;
  }

  return async (user, options) => isPersonal || answers(user.id, () => canWrite(user, options));
}
