import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Subtask } from "@joan-agents/core";

export const NODE = { width: 188, height: 70 };

export interface Drawing {
  width: number;
  height: number;
  /** By their top left corners. */
  nodes: (Point & { subtask: Subtask })[];
  edges: { from: string; to: string; path: string }[];
}

/** Leaves out each dependency that a longer chain implies, which would only add clutter. */
function directEdges(subtasks: Subtask[]): [from: string, to: string][] {
  const needs = new Map(subtasks.map(({ id, dependsOn }) => [id, dependsOn]));
  function ancestors(id: string): Set<string> {
    // A set's iterator also visits what is added on the way, and each only once, so a cycle ends too.
    const found = new Set(needs.get(id));
    for (const each of found) for (const next of needs.get(each) ?? []) found.add(next);
    return found;
  }
  const before = new Map(subtasks.map(({ id }) => [id, ancestors(id)]));
  return subtasks.flatMap(({ id, dependsOn }) =>
    dependsOn
      .filter((from) => from !== id && needs.has(from))
      .filter((from) => !dependsOn.some((other) => other !== from && before.get(other)?.has(from)))
      .map((from): [string, string] => [from, id]),
  );
}

function curve(points: Point[], across: boolean): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x},${y}`;
      const [midX, midY] = [(last.x + x) / 2, (last.y + y) / 2];
      return across
        ? `C${midX},${last.y} ${midX},${y} ${x},${y}`
        : `C${last.x},${midY} ${x},${midY} ${x},${y}`;
    })
    .join("");
}

function arrange(subtasks: Subtask[], across: boolean): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({
    rankdir: across ? "LR" : "TB",
    nodesep: 12,
    edgesep: 12,
    ranksep: across ? 48 : 36,
    marginx: 4,
    marginy: 4,
  });
  for (const { id } of subtasks) graph.setNode(id, { ...NODE });
  for (const [from, to] of directEdges(subtasks)) graph.setEdge(from, to, {});
  layout(graph);

  /** The middle of a node's entry side (-1) or exit side (1). */
  function side(centre: Partial<Point>, which: 1 | -1): Point {
    const { x = 0, y = 0 } = centre;
    return across ? { x: x + (which * NODE.width) / 2, y } : { x, y: y + (which * NODE.height) / 2 };
  }

  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: subtasks.map((subtask) => {
      const { x = 0, y = 0 } = graph.node(subtask.id);
      return { subtask, x: x - NODE.width / 2, y: y - NODE.height / 2 };
    }),
    edges: graph.edges().map(({ v: from, w: to }) => {
      // Between its ends, dagre gives a point in each gap and one in each layer that the edge passes through.
      const lanes = (graph.edge(from, to).points ?? []).slice(1, -1).filter((_, index) => index % 2 === 1);
      const points = [
        side(graph.node(from), 1),
        ...lanes.flatMap((lane) => [side(lane, -1), side(lane, 1)]),
        side(graph.node(to), -1),
      ];
      return { from, to, path: curve(points, across) };
    }),
  };
}

/** From left to right if that fits in `room`. Otherwise the narrower drawing, which may have to scroll. */
export function drawGraph(subtasks: Subtask[], room: number): Drawing {
  const across = arrange(subtasks, true);
  if (across.width <= room) return across;
  const down = arrange(subtasks, false);
  return down.width < across.width ? down : across;
}
