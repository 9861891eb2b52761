import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { beforeEach, onTestFinished } from "vitest";

/** Skips the file's tests where redis-server is not installed. In CI that is a failure. */
export function needsRedis() {
  const missing = Boolean(spawnSync("redis-server", ["--version"]).error);
  beforeEach(({ skip }) => {
    if (missing && process.env.CI)
      throw new Error("redis-server is not installed, and CI must run these tests.");
    skip(missing, "redis-server is not installed");
  });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A Redis of the test's own, on loopback. It ends with the test. */
export async function startRedis(settings: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "joan-redis-"));
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  let server: ChildProcess | undefined;

  async function start() {
    const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--dir", folder, "--save", "", ...settings];
    const child = spawn("redis-server", args);
    server = child;
    let log = "";
    await new Promise((resolve, reject) => {
      child.stdout.on("data", (text) => {
        log += text;
        if (/ready to accept connections/i.test(log)) resolve(undefined);
      });
      child.on("close", () => reject(new Error(`redis-server ended:\n${log}`)));
    });
  }

  /** As a crash would: nothing is saved. */
  async function kill() {
    const child = server;
    server = undefined;
    if (child?.kill("SIGKILL")) await once(child, "close");
  }

  async function command(name: string, ...args: string[]) {
    const client = new Redis(url);
    return client.call(name, ...args).finally(() => client.disconnect());
  }

  onTestFinished(async () => {
    await kill();
    rmSync(folder, { recursive: true, force: true });
  });
  await start();
  return { url, port, start, kill, command };
}
