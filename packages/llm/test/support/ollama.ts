import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { writeTinyModel } from "./tiny-model.js";

/** Whether tests that need Ollama are skipped. In CI they never are, so there they fail without it. */
export const skipOllama = !process.env.CI && spawnSync("ollama", ["--help"]).status !== 0;
if (skipOllama) console.warn("The tests against a real model server are skipped: ollama is not on the PATH.");

/** Starts a real Ollama on loopback, with a home of its own. */
export async function startOllama() {
  const home = mkdtempSync(join(tmpdir(), "ollama-"));
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_NO_CLOUD: "1", OLLAMA_HOST: "127.0.0.1:0" };
  const server = spawn("ollama", ["serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  let log = "";
  const host = await new Promise<string>((resolve, reject) => {
    closed.then(() => reject(new Error(`Ollama stopped:\n${log}`)), reject);
    server.stderr.on("data", (chunk) => {
      log += chunk;
      const listening = /Listening on (\S+) /.exec(log);
      if (listening) resolve(listening[1]);
    });
  });
  const folder = join(home, "tiny");
  mkdirSync(folder);
  writeTinyModel(folder);

  return {
    baseUrl: `http://${host}/v1`,
    /** Serves the tiny model with this context, and gives its name. */
    async serve(contextTokens: number) {
      const name = `tiny-${contextTokens}`;
      const parameters = { num_ctx: contextTokens, num_thread: 1, repeat_penalty: 1, seed: 1 };
      const lines = Object.entries(parameters).map(([key, value]) => `PARAMETER ${key} ${value}`);
      const template = 'TEMPLATE "{{ range .Messages }}{{ .Role }}: {{ .Content }} {{ end }}assistant: "';
      writeFileSync(join(folder, "Modelfile"), ["FROM .", template, ...lines].join("\n"));
      await promisify(execFile)("ollama", ["create", name], {
        cwd: folder,
        env: { ...env, OLLAMA_HOST: host },
      });
      return name;
    },
    async stop() {
      server.kill();
      await closed;
      rmSync(home, { recursive: true });
    },
  };
}
