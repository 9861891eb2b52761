import type { Codebase } from "@joan-agents/codebase";
import {
  type AgentEvent,
  boardClient,
  type Service,
  type ServiceOptions,
  startService,
} from "@joan-agents/core";
import { messageOf, openTaskIndex, systemClock } from "@joan-agents/core/internal";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { bearerOnly, ownSiteOnly } from "./access.js";
import { fileRoutes } from "./api/files.js";
import { createMirror } from "./api/mirror.js";
import { readRoutes } from "./api/reads.js";
import type { BoardSummary } from "./api/shapes.js";
import { writeRoutes } from "./api/writes.js";
import { replyToFailure } from "./failures.js";
import type { LogEntry } from "./log.js";
import { createMetrics } from "./metrics.js";
import { pageRoutes, securityHeaders } from "./page.js";
import { webhookRoutes } from "./webhooks.js";

const QUEUE_DEPTH_WAIT_MS = 2000;

/** The options of `startApp`. With no `agents`, it serves the page and judges nothing. */
export interface AppOptions extends ServiceOptions {
  /** The bearer token that `/api/*` requires. Whoever has it acts as the owner of the board's credentials. */
  token: string;
  /** Host names to answer to, besides loopback. Webhooks and `/healthz` answer to any. */
  allowedHosts?: readonly string[];
  /** The team's own instructions, in Markdown, which every builder's brief includes. */
  builderGuidance?: string;
  /** The board's name, as the page shows it. */
  name?: string;
  /** The code that the page shows beside a plan. By default, the Architect's. */
  codebase?: Codebase;
  onLog?(entry: LogEntry): void;
}

/** The running agents, together with the server's HTTP routes. */
export interface App {
  fetch(request: Request): Promise<Response>;
  /** Resolves when the agents have stopped and drained. Rejects when the board's credentials or the config ended them. */
  readonly done: Promise<void>;
  /** Stops as the signal would, and resolves when begun writes have finished. */
  stop(): Promise<void>;
}

/** Takes the place of the service when something else does the judging. It only keeps an index for the page. */
function noAgents(options: AppOptions & { signal: AbortSignal }): Omit<Service, "stop"> {
  const { board, signal, onLog } = options;
  const index = openTaskIndex(options);

  async function watchUntilStopped(): Promise<void> {
    try {
      for await (const { taskIds } of board.watch?.({ signal }) ?? []) index.markChanged(taskIds);
    } catch (error) {
      const message = `The page will be slow to show changes: ${messageOf(error)}`;
      onLog?.({ level: "error", type: "watch", message });
    }
    await systemClock.sleep(Number.POSITIVE_INFINITY, signal);
  }

  return {
    index,
    done: watchUntilStopped(),
    notify: async ({ taskIds }) => index.markChanged(taskIds),
    depth: async () => 0,
    status: () => ({ failures: new Map(), waitingFor: [], running: new Map(), pauseCauses: new Map() }),
    async tryNow() {
      throw new HTTPException(409, { message: "This server runs no agents, so it cannot try a task." });
    },
  };
}

/** Starts the agents, and returns webhooks, the API and the review page as a `Request` to `Response` function. */
export function startApp(options: AppOptions): App {
  const { board, clock = systemClock, name = board.id ?? "Board", onLog: log = () => {} } = options;
  const guards = { site: ownSiteOnly(options.allowedHosts ?? []), token: bearerOnly(options.token) };
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  const metrics = createMetrics();
  const { local = false } = board;
  const can = {
    close: Boolean(board.closeTask),
    setPriority: Boolean(board.setPriority ?? board.priorityInTags),
    attach: Boolean(board.storesFiles),
  };

  function onEvent(event: AgentEvent): void {
    metrics.record(event);
    options.onEvent?.(event);
  }

  const repository = options.codebase ?? options.agents.find(({ role }) => role === "architect")?.repository;
  const codebase = repository && "read" in repository ? (repository as Codebase) : undefined;
  const client = boardClient({ repository, ...options, signal, onEvent });
  const service = (options.agents.length > 0 ? startService : noAgents)({ ...options, signal, onEvent });
  const mirror = createMirror({ client, index: service.index, board, repository, clock });

  function onWrite(id: string): void {
    mirror.wrote(id);
    service.notify({ taskIds: [id] }).catch((error: unknown) => {
      const message = `Could not queue a task, so the next poll will catch it: ${messageOf(error)}`;
      log({ level: "error", type: "request", message, taskIds: [id] });
    });
  }

  /** Resolves with `undefined` when the queue is down, so that the other metrics are still served. */
  async function queueDepth(): Promise<number | undefined> {
    const answered = new AbortController();
    const timeout = systemClock.sleep(QUEUE_DEPTH_WAIT_MS, answered.signal).then(() => undefined);
    return Promise.race([service.depth().catch(() => undefined), timeout]).finally(() => answered.abort());
  }

  const webhooks = webhookRoutes({ board, log, count: metrics.countDelivery, notify: service.notify });

  function about(): Omit<BoardSummary, "columns"> {
    const { waitingFor, silentSince } = service.status();
    return { name, local, can, waitingFor, silentSince, delay: waitingFor[0]?.message };
  }
  const api = { client, mirror, codebase, agents: service, about, onWrite };

  // Order matters: each guard covers the routes below it.
  const routes = new Hono()
    .onError(replyToFailure(log))
    .notFound((c) => c.json({ error: "There is no such route." }, 404))
    .use(securityHeaders, async (c, next) => {
      c.header("Cache-Control", "no-store");
      if (signal.aborted) throw new HTTPException(503, { message: "The server is stopping." });
      await next();
    })
    .get("/healthz", (c) => c.json({ status: "ok" }))
    .route("/", webhooks)
    .use(guards.site)
    .route("/", pageRoutes())
    .get("/metrics", async (c) =>
      c.body(await metrics.render(await queueDepth()), 200, {
        "Content-Type": "text/plain; version=0.0.4; charset=utf-8",
      }),
    )
    .use("/api/*", guards.token)
    .route("/api", readRoutes(api))
    .route("/api", fileRoutes(api))
    .route("/api", writeRoutes(api));

  const done = service.done.finally(() => stopping.abort());
  const ended = done.catch(() => undefined);

  return {
    fetch: async (request) => routes.fetch(request),
    done,
    async stop() {
      stopping.abort();
      await ended;
    },
  };
}
