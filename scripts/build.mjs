import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** For `build`: all packages. */
export const EVERYTHING = "@joan-agents/*";

const INPUTS = [
  "apps",
  "packages",
  "tooling",
  "package.json",
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "tsconfig.base.json",
  "turbo.json",
];
const NOT_INPUTS = new Set(["node_modules", "dist", ".turbo", ".joan-agents"]);
// Kept beside the dependencies, so that removing them also forgets the build.
const LAST_BUILD = join(root, "node_modules/.cache/last-build.json");

function runOrExit(command, args, options) {
  const { status, error, stdout } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status === 0) return;
  if (stdout) process.stderr.write(stdout);
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  process.exit(status ?? 1);
}

/** Runs a script from the repository's root. If it fails, this process exits with its code. */
export function node(...args) {
  runOrExit(process.execPath, args);
}

/** Runs a shell line with the pinned pnpm on the PATH, where turbo looks for it. Silent unless it fails. */
export function withPnpm(line) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const exec = ["exec", "--yes", "--prefer-offline", "--global=false", "--loglevel=error"];
  runOrExit("npm", [...exec, "--package", packageManager, "-c", `(${line}) 2>&1`], {
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Number.POSITIVE_INFINITY,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
  });
}

/** Changes when a file under one of `paths` is added, removed or written. */
function fingerprint(paths) {
  const hash = createHash("sha256");
  function visit(path) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(join(root, path))) if (!NOT_INPUTS.has(name)) visit(join(path, name));
  }
  paths.forEach(visit);
  return hash.digest("hex");
}

/** Each package's `dist`, relative to the root. */
export function outputFolders() {
  return ["apps", "packages"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name, "dist")),
  );
}

function isBuilt(packages, inputs) {
  if (!existsSync(LAST_BUILD)) return false;
  const last = JSON.parse(readFileSync(LAST_BUILD, "utf8") || "{}");
  return (
    last.inputs === inputs &&
    last.outputs === fingerprint(outputFolders()) &&
    (last.packages.includes(EVERYTHING) || packages.every((name) => last.packages.includes(name)))
  );
}

/**
 * Installs the dependencies and builds these packages, if any. Merely starting pnpm and turbo takes seconds, so that is
 * skipped when no file has changed since the last time. Nothing goes to stdout, which belongs to `--json`.
 */
export function build(...packages) {
  const inputs = fingerprint(INPUTS);
  if (isBuilt(packages, inputs)) return;
  // Most of the time for all packages goes into their type declarations.
  const duration = packages.includes(EVERYTHING) ? "several minutes" : "a minute or so";
  console.error(`Installing and building what has changed. The first time takes ${duration}.`);
  const filters = packages.map((name) => `--filter="${name}"`).join(" ");
  const turbo = filters && ` && turbo run build ${filters} --concurrency=3 --output-logs=errors-only`;
  withPnpm(`pnpm install --frozen-lockfile${turbo}`);
  mkdirSync(dirname(LAST_BUILD), { recursive: true });
  writeFileSync(LAST_BUILD, JSON.stringify({ packages, inputs, outputs: fingerprint(outputFolders()) }));
}
