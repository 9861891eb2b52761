import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { openCodebase } from "@joan-agents/codebase";
import type { ModelRequest } from "@joan-agents/core";
import { onTestFinished } from "vitest";

const FILES = {
  "README.md": "# Shop\n",
  "AGENTS.md": "Amounts are whole cents.\n",
  "src/auth.ts": "export function signIn() {}\n",
  "src/invoice.ts": "export interface Invoice {\n  cents: number;\n}\nexport function totalOf() {}\n",
  "test/invoice.test.ts": "// Tests of invoices.\n",
};

/** A small repository for one test. Names that start with `../` land beside it. */
export async function repository(more: Record<string, string> = {}) {
  const parent = mkdtempSync(join(tmpdir(), "joan-agents-loop-"));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  const path = (name: string) => join(parent, "repository", name);
  for (const [name, text] of Object.entries({ ...FILES, ...more })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  const codebase = await openCodebase({ root: path("."), cacheDirectory: false });
  return { codebase, path, read: (name: string) => readFileSync(path(name), "utf8") };
}

export const step = (id: string, tool: string, args: unknown, dependsOn: string[] = []) => ({
  id,
  description: `Step ${id}`,
  tool,
  args,
  dependsOn,
});
export const round = (...steps: object[]) => ({ steps, result: null });
export const finish = (result: unknown) => ({ steps: [], result });

/** The newest thing that the model was told. */
export const told = (call: ModelRequest) => call.messages.at(-1).text;
