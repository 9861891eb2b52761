import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { hostnameOf } from "./access.js";
import { type App, type AppOptions, startApp } from "./app.js";

const DEFAULT_PORT = 4747;

/** How long a stop waits for open connections, once the agents have drained. */
const GRACE_MS = 2000;

/** The options of `startServer`. */
export interface ServerOptions extends Omit<AppOptions, "token"> {
  /** The bearer token. By default a random one is made and put in `link`. */
  token?: string;
  /** Default 4747. With 0, a free one is picked. */
  port?: number;
  /** Default 127.0.0.1. */
  host?: string;
}

/** An `App` that listens on a port. `done` and `stop` also wait for the requests in progress. */
export interface RunningServer extends Omit<App, "fetch"> {
  /** The address, with no slash at the end. */
  readonly url: string;
  readonly port: number;
  /** Opens the review page. A token that was made at start is in its fragment, which browsers do not send. */
  readonly link: string;
  readonly token: string;
}

async function bind(host: string, port: number): Promise<Server> {
  try {
    const server = createServer({ requestTimeout: 30_000 }).listen(port, host.replace(/^\[|\]$/g, ""));
    await once(server, "listening");
    return server;
  } catch (error) {
    const inUse = error instanceof Error && "code" in error && error.code === "EADDRINUSE";
    const problem = inUse
      ? `Port ${port} is in use. Choose another with --port, or --port 0 for any free one.`
      : `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --host or --port.`;
    throw new InputError(problem, { cause: error });
  }
}

/** Closes the server. Replies are still sent, but an idle or stalled client cannot keep the process alive. */
async function close(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(deadline);
}

/** Serves an app over HTTP. The agents start only once the port is bound. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const host = hostnameOf(options.host ?? "127.0.0.1");
  const token = options.token ?? randomBytes(24).toString("base64url");
  const server = await bind(host, options.port ?? DEFAULT_PORT);

  let app: App;
  try {
    app = startApp({ ...options, token, allowedHosts: [host, ...(options.allowedHosts ?? [])] });
  } catch (error) {
    await close(server);
    throw error;
  }

  const handling = new Set<Promise<Response>>();
  function handle(request: Request): Promise<Response> {
    const reply = app.fetch(request).finally(() => handling.delete(reply));
    handling.add(reply);
    return reply;
  }
  server.on("request", getRequestListener(handle, { overrideGlobalObjects: false }));

  // A person's write finishes even when its connection was cut.
  const done = app.done.finally(() => close(server).then(() => Promise.allSettled(handling)));
  const ended = done.catch(() => undefined);

  const { port } = server.address() as AddressInfo;
  const url = `http://${{ "0.0.0.0": "127.0.0.1", "[::]": "[::1]" }[host] ?? host}:${port}`;
  return {
    url,
    port,
    link: options.token === undefined ? `${url}/#token=${token}` : `${url}/`,
    token,
    done,
    async stop() {
      await app.stop();
      await ended;
    },
  };
}
