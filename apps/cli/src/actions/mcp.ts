import { once } from "node:events";
import type { AgentRole } from "@joan-agents/core";
import { createMcpServer } from "@joan-agents/server/mcp";
import type { Context } from "../context.js";
import { openLog } from "../output/log.js";
import { readDefinitionOfReady, readGuidance } from "../wiring/agents.js";
import { withBoard } from "../wiring/board.js";
import { openCheckout } from "../wiring/codebase.js";
import { withLock } from "../wiring/lock.js";
import { StdioTransport } from "../wiring/mcp-transport.js";
import { loadProject, type Project } from "../wiring/project.js";
import { runnerOptions } from "../wiring/runner.js";

async function teamGuidance(project: Project): Promise<Partial<Record<AgentRole, string>>> {
  const ready = await readDefinitionOfReady(project);
  const forAnalyst = [
    await readGuidance(project, "ba"),
    ready && `The team's definition of ready:\n\n${ready}`,
  ];
  return {
    ba: forAnalyst.filter(Boolean).join("\n\n") || undefined,
    architect: await readGuidance(project, "architect"),
  };
}

/** Stdout belongs to the protocol, so all else goes to the log. */
export async function mcp(plainContext: Context): Promise<void> {
  const { context, event: onEvent } = openLog(plainContext);
  const project = await loadProject(context);
  const { businessAnalyst, architect } = project.config.agents;
  const enabled = { ba: businessAnalyst.enabled, architect: architect.enabled };

  await withBoard(context, project, async (board) => {
    const server = createMcpServer({
      ...runnerOptions(context, project, { board, agents: [], onEvent }),
      codebase: await openCheckout(context, project),
      roles: (["ba", "architect"] as const).filter((role) => enabled[role]),
      guidance: await teamGuidance(project),
      // Held only for a write, since a client keeps its servers open all day.
      withLock: (roles, write) => withLock(context, { project, board, roles }, write),
    });
    const transport = new StdioTransport(context.stdin, context.stdout);
    await server.connect(transport);
    context.out.notice("Serving MCP on stdio.");
    if (!context.signal.aborted) await Promise.race([transport.finished, once(context.signal, "abort")]);
    await server.close();
  });
}
