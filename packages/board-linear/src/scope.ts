import { BoardError } from "@joan-agents/core";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** The part of a workspace that is the board: one team, or one project within it. */
export interface Scope {
  /** The variables with which a query selects the team and the project, without looking up their ids first. */
  variables: { team: object; project: object | undefined; hasProject: boolean };
  /** An `IssueFilter` for the board's issues. */
  filter: object;
  /** Returns the team that such a query found. Throws if it found no team, or no project. */
  confirm<Team extends { projects?: { nodes: unknown[] } }>(teams: Team[]): Team;
  isTeam(team: { id: string; key: string }): boolean;
  contains(issue: {
    team: { id: string; key: string };
    project: { id: string; name: string } | null;
  }): boolean;
}

function teamFilter(team: string): object {
  return UUID.test(team) ? { id: { eq: team } } : { key: { eq: team.toUpperCase() } };
}

function projectFilter(project: string): object {
  return UUID.test(project) ? { id: { eq: project } } : { name: { eqIgnoreCase: project } };
}

export function scopeOf({ team, project }: { team: string; project?: string }): Scope {
  const isTeam: Scope["isTeam"] = ({ id, key }) => same(id, team) || same(key, team);
  const filter = { team: teamFilter(team), project: project ? projectFilter(project) : undefined };
  return {
    filter,
    variables: { ...filter, hasProject: Boolean(project) },
    confirm([found]) {
      if (!found) {
        throw new BoardError(
          "not-found",
          `This credential sees no Linear team '${team}'. Set \`team\` to the team's key, the ENG of ENG-123.`,
        );
      }
      const matches = found.projects?.nodes.length ?? 0;
      if (project && matches === 0) {
        throw new BoardError(
          "not-found",
          `The Linear team '${team}' has no project '${project}'. Set \`project\` to a project's name or id.`,
        );
      }
      if (matches > 1) {
        throw new BoardError(
          "invalid",
          `The Linear team '${team}' has several projects named '${project}'. Set \`project\` to the id of one.`,
        );
      }
      return found;
    },
    isTeam,
    contains: (issue) =>
      isTeam(issue.team) &&
      (!project || same(issue.project?.id, project) || same(issue.project?.name, project)),
  };
}
