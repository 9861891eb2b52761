import { vi } from "vitest";
import { workspace } from "./cli.js";

export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** A small repository with a local board that is ready for the agents. */
export async function localProject(files: Record<string, unknown> = {}) {
  const project = workspace({
    "package.json": { name: "shop", scripts: { test: "vitest run" } },
    "src/invoices.ts": "export function listInvoices() {\n  return [];\n}\n",
    "src/export-csv.ts": "export function exportCsv(rows: string[][]) {\n  return rows.join('\\n');\n}\n",
    "test/invoices.test.ts": 'import { listInvoices } from "../src/invoices.js";\n',
    ...files,
  });
  await project.json(["init", "--yes"]);
  return project;
}

/** Starts `serve` on a free port, and resolves when it listens. */
export async function serve(project: ReturnType<typeof workspace>, args: string[] = [], env = {}) {
  const command = project.start(["--json", "serve", "--port", "0", ...args], { env });
  await command.waitFor(/Listening on/);
  const address = await until(() => JSON.parse(command.output.stdout));

  async function api(path: string, body?: object, method = body ? "POST" : "GET") {
    const headers = { Authorization: `Bearer ${address.token ?? env.JOAN_AGENTS_TOKEN}` };
    const response = await fetch(`${address.url}/api${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }
  return { ...command, ...address, api };
}
