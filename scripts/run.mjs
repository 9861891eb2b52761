// Behind `npm start`, `npm test` and the other scripts that build: a fresh clone needs only Node and npm.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, EVERYTHING, node, outputFolders, root, withPnpm } from "./build.mjs";

const [mode, ...args] = process.argv.slice(2);
const { env } = process;
const CLI = "@joan-agents/cli";

const vitest = (...options) => node("node_modules/vitest/vitest.mjs", "run", ...options);

/** Some end-to-end tests run the built CLI, and some give it a board that imports core. */
function runEndToEnd(...options) {
  build(CLI, "@joan-agents/core");
  vitest("--mode", "e2e", ...options);
}

/** The test files that have a full size: those that read the variable, or import `SOAK` or `runs`. */
function soakTests() {
  const readsSoak = /JOAN_AGENTS_SOAK|^import \{[^}]*\b(SOAK|runs)\b/m;
  return ["apps", "packages"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name, "test")))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /\.(test|e2e)\.ts$/.test(file) && readsSoak.test(readFileSync(file, "utf8")));
}

const modes = {
  build: () => build(EVERYTHING),

  /** These tests import our packages from source, so nothing is built. */
  test() {
    build();
    vitest(...args);
  },

  e2e: () => runEndToEnd(...args),

  /** In this process, so that signals and the exit code are the CLI's own. */
  async start() {
    build(CLI);
    const bin = join(root, "apps/cli/dist/index.js");
    process.chdir(env.INIT_CWD ?? ".");
    process.argv = [process.execPath, bin, ...args];
    await import(pathToFileURL(bin).href);
  },

  /** The names carry no version, so that install commands stay true. */
  pack() {
    // Turbo restores a cached build over what is there, which could leave another build's chunks to be packed.
    for (const stale of [...outputFolders(), "tarballs"])
      rmSync(join(root, stale), { recursive: true, force: true });
    build(EVERYTHING);
    const folder = join(root, "tarballs");
    mkdirSync(folder);
    withPnpm(`pnpm --filter "${EVERYTHING}" pack --pack-destination tarballs`);
    for (const file of readdirSync(folder)) {
      const name = file.replace(/-\d+\.\d+\.\d+.*\.tgz$/, ".tgz");
      renameSync(join(folder, file), join(folder, name));
      console.log(`tarballs/${name}`);
    }
  },

  bench() {
    build(EVERYTHING);
    node("bench/index.mjs", ...args);
  },

  soak() {
    // The fuzzers multiply their runs by this number, and the kill tests take it as their seed.
    env.JOAN_AGENTS_SOAK ||= "100";
    const files = args[0]?.startsWith("-") === false ? [] : soakTests();
    const options = [
      "--no-file-parallelism",
      "--passWithNoTests",
      "--testTimeout=3600000",
      ...files,
      ...args,
    ];
    runEndToEnd(...options);
    vitest(...options);
  },

  /** npm runs this when it installs from git. pnpm runs it too, from inside `build`. */
  prepare() {
    if (!env.npm_config_user_agent?.startsWith("npm/")) return;
    const isGlobalGitInstall = env._PACOTE_NO_PREPARE_ && env.npm_config_global === "true";
    if (isGlobalGitInstall && env.npm_config_install_links !== "true") {
      console.error("A global install from git leaves a broken link unless you add --install-links.");
      process.exit(1);
    }
    build(CLI);
  },
};

await modes[mode]();
