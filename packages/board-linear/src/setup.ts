import { BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { sameName } from "@joan-agents/core/internal";
import { allPages, type Client } from "./client.js";
import { createLabel, createState, readLabels, readSetup } from "./operations.js";
import type { StateNode } from "./replies.js";
import type { Scope } from "./scope.js";

/** A team's id, states and labels. */
export interface Setup {
  teamId: string;
  projectId: string | undefined;
  states: StateNode[];
  /** The team's labels and the workspace's, without groups, which cannot be put on an issue. */
  tags: Tag[];
}

/** Takes one request, unless there are more than 250 labels. */
export async function loadSetup(client: Client, scope: Scope, options?: CallOptions): Promise<Setup> {
  const labels = { or: [{ team: { null: true } }, { team: scope.variables.team }] };
  const { teams, issueLabels } = await client.send(readSetup, { ...scope.variables, labels }, options);
  const team = scope.confirm(teams.nodes);
  const all = await allPages(
    async (after) => (await client.send(readLabels, { labels, after }, options)).issueLabels,
    issueLabels,
  );
  return {
    teamId: team.id,
    projectId: team.projects?.nodes[0]?.id,
    states: team.states.nodes,
    tags: all
      .filter((label) => !label.isGroup && (label.team === null || label.team.id === team.id))
      .map(({ id, name }) => ({ id, name })),
  };
}

/** The state for an issue that a person closes. A completed state would count it as delivered work. */
export function cancelledState({ states }: Setup): StateNode {
  const [first] = states.filter(({ type }) => type === "canceled").sort((a, b) => a.position - b.position);
  if (first) return first;
  throw new BoardError(
    "invalid",
    "The Linear team has no state of the type Canceled. Close the issue in Linear.",
  );
}

/** Creates the wanted states and labels that the team does not have. Linear refuses a name that differs from another only in case. */
export async function createMissing(
  client: Client,
  { teamId, states, tags }: Setup,
  wanted: { columns: string[]; tags: string[]; startedColumn: string },
  options?: CallOptions,
): Promise<void> {
  const missingFrom = (names: string[], present: { name: string }[]): string[] =>
    names.filter((name) => !present.some((each) => sameName(each.name, name)));

  let position = Math.max(0, ...states.map((state) => state.position));
  for (const name of missingFrom(wanted.columns, states)) {
    // A state's type can never be changed, and entering a started one begins the issue's cycle time.
    const type = sameName(name, wanted.startedColumn) ? "started" : "unstarted";
    position += 1;
    await client.send(createState, { input: { teamId, name, type, position, color: "#5e6ad2" } }, options);
  }
  for (const name of missingFrom(wanted.tags, tags)) {
    await client.send(createLabel, { input: { teamId, name } }, options);
  }
}
