import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const CREDENTIALS = /^(ANTHROPIC|CLAUDE|OPENAI|LINEAR|JIRA|GITHUB|GITLAB|GH|REDIS)_/;

/** Tests run in Vitest's processes. This keeps the developer's keys, git settings and caches away from them. */
export function setup(): () => void {
  for (const name of Object.keys(process.env)) if (CREDENTIALS.test(name)) delete process.env[name];
  const home = mkdtempSync(join(tmpdir(), "joan-agents-home-"));
  process.env.HOME = home;
  return () => rmSync(home, { recursive: true, force: true });
}
