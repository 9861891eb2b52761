import { basename } from "node:path";
import type { Agent, Board } from "@joan-agents/core";
import { type RunningServer, type ServerOptions, startServer } from "@joan-agents/server";
import type { Context } from "../context.js";
import { type Log, openLog } from "../output/log.js";
import { style } from "../output/style.js";
import { checkCodeMayBeQuoted, createAgents, readGuidance } from "../wiring/agents.js";
import { withBoard } from "../wiring/board.js";
import { openCheckout } from "../wiring/codebase.js";
import { withLock } from "../wiring/lock.js";
import { loadProject, type Project } from "../wiring/project.js";
import { openQueue } from "../wiring/queue.js";
import { pollingIntervalMs, runnerOptions } from "../wiring/runner.js";

export interface ServeFlags {
  port?: number;
  host?: string;
  allowHost?: string[];
  /** False with `--no-agents`. */
  agents?: boolean;
}

function announce({ out }: Context, { url, port, link, token }: RunningServer, board: Board): void {
  const madeToken = link.includes("#") ? token : undefined;
  out.result({ url, port, link, token: madeToken }, () =>
    [
      `Review page: ${style.cyan(link)}`,
      ...(board.parseWebhook ? [`Webhooks:    POST ${url}/webhooks`] : []),
      style.dim(
        madeToken
          ? "The link holds the access token, so keep it to yourself. Press Ctrl-C to stop."
          : "The page asks for the value of JOAN_AGENTS_TOKEN. Press Ctrl-C to stop.",
      ),
    ].join("\n"),
  );
}

async function listenUntilStopped(log: Log, options: ServerOptions): Promise<void> {
  const server = await startServer(options);
  announce(log.context, server, options.board);
  log.write({ level: "info", type: "server", message: `Listening on ${server.url}` });
  await server.done;
  log.write({ level: "info", type: "server", message: "Stopped after finishing the writes in progress" });
}

/** Serves an open board until a signal stops it. With a queue it only schedules. */
async function serveBoard(
  log: Log,
  project: Project,
  board: Board,
  agents: Agent[],
  flags: ServeFlags,
): Promise<void> {
  const { context } = log;
  const { projectName, settings } = project.config;
  const options: ServerOptions = {
    ...runnerOptions(context, project, { board, agents, onEvent: log.event }),
    intervalMs: pollingIntervalMs(project),
    settleMs: settings.settleSeconds === undefined ? undefined : settings.settleSeconds * 1000,
    builderGuidance: await readGuidance(project, "architect"),
    name: projectName || basename(project.directory),
    token: context.env.JOAN_AGENTS_TOKEN?.trim() || undefined,
    host: flags.host,
    port: flags.port,
    allowedHosts: flags.allowHost,
    // The Architect brings its own.
    codebase: agents.some(({ role }) => role === "architect")
      ? undefined
      : await openCheckout(context, project),
    onLog: log.write,
  };

  const queue = agents.length > 0 ? await openQueue(context, project, board) : undefined;
  if (queue) {
    const { dispatcher, cooldown, ledger } = queue;
    Object.assign(options, {
      duty: "scheduler",
      dispatcher,
      cooldown,
      ledger,
    } satisfies Partial<ServerOptions>);
    context.out.notice("Tasks go to the shared queue. Run `joan-agents worker` to handle them.");
  }
  const lock = { project, board, roles: agents.map(({ role }) => role), shared: queue !== undefined };
  try {
    await withLock(context, lock, () => listenUntilStopped(log, options));
  } finally {
    await queue?.close();
  }
}

/** Serves the project until a signal stops it. With `minLevel`, it logs only what goes wrong. */
export async function serve(context: Context, flags: ServeFlags, minLevel?: "warn"): Promise<void> {
  const log = openLog(context, minLevel);
  const project = await loadProject(log.context);
  await withBoard(log.context, project, async (board) => {
    const agents =
      flags.agents === false ? [] : await createAgents(log.context, project, { keepsRunning: true });
    await checkCodeMayBeQuoted(board, agents);
    await serveBoard(log, project, board, agents, flags);
  });
}
