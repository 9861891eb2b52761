import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, chownSync, constants, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

const installed = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "gitea"))
  .find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });

/** Whether tests that need Gitea are skipped. In CI they never are, so there they fail without it. */
export const skipGitea = !process.env.CI && !installed;
if (skipGitea) console.warn("The tests against a real tracker are skipped: gitea is not on the PATH.");

const NOBODY = { uid: 65_534, gid: 65_534 };
const PASSWORD = "pass-word-123";
/** What the manual asks of the agents' token. */
const SCOPES = ["write:issue", "read:repository", "read:user"];

const settings = (home: string, port: number) => `
RUN_MODE = prod
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
[webhook]
ALLOWED_HOST_LIST = loopback
; The default index lags by seconds, and the default queue writes to disk.
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Starts a real Gitea on loopback. `owner` is its admin, `bot` and `writer` can write, `reader` and `stranger` cannot. */
export async function startGitea() {
  if (!installed) throw new Error("gitea is not on the PATH. `.ci/run` installs it from conda-forge.");
  const home = mkdtempSync(join(tmpdir(), "gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home, "app.ini");
  writeFileSync(config, settings(home, port));

  // Gitea does not run as root. Another account gets a copy, since it may not enter the folder of the original.
  const account = process.getuid?.() === 0 ? NOBODY : undefined;
  const program = account ? join(home, "gitea") : installed;
  if (account) {
    copyFileSync(installed, program);
    for (const path of [home, config]) chownSync(path, account.uid, account.gid);
  }
  const options = { ...account, cwd: home, env: { PATH: process.env.PATH, HOME: home, USER: "gitea" } };
  const run = (command: string) =>
    promisify(execFile)(program, [...command.split(" "), "-c", config], options);
  await run("migrate");
  await run(`admin user create --admin --username owner --password ${PASSWORD} --email owner@example.test`);

  const server = spawn(program, ["web", "-c", config], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(server, "close");
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  while (!(await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`Gitea stopped:\n${log}`);
    await setTimeout(50);
  }

  async function send(authorization: string, method: string, path: string, body?: object) {
    const content =
      body instanceof FormData
        ? { headers: { authorization }, body }
        : { headers: { authorization, "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${url}/api/v1${path}`, { method, ...content });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  let made = 0;
  async function newToken(login: string, scopes: string[]): Promise<string> {
    const body = { name: `token-${++made}`, scopes };
    return (await send(`Basic ${btoa(`${login}:${PASSWORD}`)}`, "POST", `/users/${login}/tokens`, body)).sha1;
  }

  const tokens: Record<string, string> = { owner: await newToken("owner", ["all"]) };
  const api = (login: string, method: string, path: string, body?: object) =>
    send(`token ${tokens[login]}`, method, path, body);

  async function addUser(username: string) {
    const user = { username, email: `${username}@example.test`, password: PASSWORD };
    await api("owner", "POST", "/admin/users", { ...user, must_change_password: false });
    tokens[username] = await newToken(username, username === "bot" ? SCOPES : ["all"]);
  }
  for (const login of ["bot", "writer", "reader", "stranger"]) await addUser(login);

  /** A new, public repository. `act` sends a request under its path, as that person. */
  async function addRepository(facts: object = {}) {
    const { full_name: repo } = await api("owner", "POST", "/user/repos", {
      name: `shop-${++made}`,
      ...facts,
    });
    const act = (login: string, method: string, path: string, body?: object) =>
      api(login, method, `/repos/${repo}${path}`, body);
    for (const [login, permission] of Object.entries({ bot: "write", writer: "write", reader: "read" })) {
      await act("owner", "PUT", `/collaborators/${login}`, { permission });
    }
    const say = (login: string, id: string | number, body: string) =>
      act(login, "POST", `/issues/${id}/comments`, { body });
    return { repo, act, say };
  }

  async function stop() {
    server.kill("SIGKILL");
    await closed;
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }

  return { url, tokens, api, newToken, addUser, addRepository, stop };
}
