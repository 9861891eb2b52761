import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { AgentRole } from "@joan-agents/core";
import { createMcpServer } from "@joan-agents/server/mcp";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Context } from "../context.js";
import { openLog } from "../output/log.js";
import { readDefinitionOfReady, readGuidance } from "../wiring/agents.js";
import { withBoard } from "../wiring/board.js";
import { openProjectCodebase } from "../wiring/codebase.js";
import { withLock } from "../wiring/lock.js";
import { loadProject, type Project } from "../wiring/project.js";
import { runnerOptions } from "../wiring/runner.js";

const LAST_REPLIES_MS = 5000;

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

/** Resolves when the client has closed stdin and its last requests are answered, or after a grace period. */
async function clientGone(): Promise<void> {
  await once(process.stdin, "end");
  await Promise.race([once(process, "beforeExit"), delay(LAST_REPLIES_MS, undefined, { ref: false })]);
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
      codebase: await openProjectCodebase(project),
      roles: (["ba", "architect"] as const).filter((role) => enabled[role]),
      guidance: await teamGuidance(project),
      // Held only for a write, since a client keeps its servers open all day.
      withLock: (roles, write) => withLock(context, { project, board, roles }, write),
    });
    await server.connect(new StdioServerTransport());
    context.out.notice("Serving MCP on stdio.");
    if (!context.signal.aborted) await Promise.race([clientGone(), once(context.signal, "abort")]);
    await server.close();
  });
}
