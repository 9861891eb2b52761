// Behind `npm start`, `npm test` and `npm run build`: a fresh clone needs only Node and npm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [mode, ...args] = process.argv.slice(2);
const { env } = process;

function runOrExit(command, argv, options) {
  const { status, error } = spawnSync(command, argv, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`Could not start ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Turbo looks for pnpm on the PATH, which `npm exec` provides. Output goes to stderr, to keep `--json` clean. */
function installAndBuild(filter) {
  const { packageManager } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
  const script = `pnpm install --frozen-lockfile && turbo run build --filter=${filter} --concurrency=3 --output-logs=errors-only`;
  const exec = ["exec", "--yes", "--prefer-offline", "--global=false", "--package", packageManager];
  runOrExit("npm", [...exec, "-c", script], {
    stdio: ["ignore", 2, 2],
    env: { ...env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
  });
}

/** npm runs this when it installs from git. pnpm runs it too, from inside `installAndBuild`. */
function prepare() {
  if (!env.npm_config_user_agent?.startsWith("npm/")) return;
  const isGlobalGitInstall = env._PACOTE_NO_PREPARE_ && env.npm_config_global === "true";
  if (isGlobalGitInstall && env.npm_config_install_links !== "true") {
    console.error("A global install from git leaves a broken link unless you add --install-links.");
    process.exit(1);
  }
  installAndBuild("@joan-agents/cli");
}

const modes = {
  prepare,
  build: () => installAndBuild("@joan-agents/*"),
  start() {
    installAndBuild("@joan-agents/cli");
    runOrExit(process.execPath, [`${root}apps/cli/dist/index.js`, ...args], { cwd: env.INIT_CWD });
  },
  test() {
    installAndBuild("@joan-agents/*");
    runOrExit(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...args]);
  },
};

modes[mode]();
