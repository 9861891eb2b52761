import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll } from "vitest";
import { read } from "./repository.js";

const FROM_THE_CHECKOUT =
  /^(npm_(package|lifecycle)_|npm_config_local_prefix$|INIT_CWD$|NODE_(ENV|PATH)$|VITEST)/;
const CREDENTIALS = /^(ANTHROPIC|OPENAI|JOAN|LINEAR|GITHUB|GH|REDIS)_/;

/** A new user's environment: npm's settings, but no keys and nothing that leads back to the checkout. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !FROM_THE_CHECKOUT.test(name) && !CREDENTIALS.test(name)),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.endsWith(join("node_modules", ".bin")))
    .join(delimiter),
};

/** Runs a program to its end. */
export async function attempt(cwd: string, command: string, ...args: string[]) {
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const result = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      result[stream] += text;
    });
  }
  const [status] = await once(child, "close");
  return { status, ...result };
}

/** Returns a program's stdout. If it fails, throws with all that it printed. */
export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await attempt(cwd, command, ...args);
  if (status !== 0)
    throw new Error(`${command} ${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** An empty folder outside the checkout, removed when the enclosing suite ends. */
export function emptyFolder() {
  let path: string | undefined;
  afterAll(() => path && rmSync(path, { recursive: true, force: true }));

  const folder = {
    get path(): string {
      path ??= mkdtempSync(join(tmpdir(), "joan-agents-release-"));
      return path;
    },
    run: (command: string, ...args: string[]) => run(folder.path, command, ...args),
    install: (...args: string[]) =>
      folder.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...args),
    write(file: string, text: string): void {
      mkdirSync(dirname(join(folder.path, file)), { recursive: true });
      writeFileSync(join(folder.path, file), text);
    },
  };
  return folder;
}

/** An empty folder that becomes a strict TypeScript project, which compiles `src` to `out`. */
export function typescriptProject() {
  const folder = emptyFolder();
  const compilerOptions = {
    target: "ES2023",
    module: "NodeNext",
    strict: true,
    skipLibCheck: false,
    rootDir: "src",
    outDir: "out",
  };
  return Object.assign(folder, {
    async setUp(tarballs: string[]): Promise<void> {
      const versions = JSON.parse(read("package.json")).devDependencies;
      folder.write("package.json", JSON.stringify({ private: true, type: "module" }));
      folder.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["src"] }));
      await folder.install(
        ...tarballs,
        ...["typescript", "@types/node"].map((name) => `${name}@${versions[name]}`),
      );
    },
    compile: () => attempt(folder.path, "node", "node_modules/typescript/bin/tsc", "--pretty", "false"),
  });
}
