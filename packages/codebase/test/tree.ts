import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type CodebaseOptions, openCodebase } from "@joan-agents/codebase";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Buffer>;

export function write(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A temporary folder that goes when the test ends. */
export function folder(files: Files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "codebase-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export function open(files: Files, options: Partial<CodebaseOptions> = {}) {
  return openCodebase({ root: folder(files), cacheDirectory: false, ...options });
}

export function git(root: string, ...args: string[]) {
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
  return execFileSync("git", ["-C", root, ...settings.flatMap((each) => ["-c", each]), ...args], {
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

export function commit(root: string, message = "Change") {
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", message);
  return git(root, "rev-parse", "HEAD");
}
