import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { joanBoard } from "@joan-agents/board-joan";
import { onTestFinished } from "vitest";
import { MCP_SERVER, startJoan, TOKEN } from "./joan-server.js";

export const TRANSPORTS = ["rest", "mcp"] as const;

/** A loopback Joan that closes with the test. */
export async function testJoan(quirks = {}) {
  const joan = await startJoan(quirks);
  onTestFinished(() => joan.close());
  return joan;
}

/** A board on that Joan, which closes with the test. */
export function boardOn(joan, transport, options = {}) {
  const connection = { transport, apiUrl: joan.url, token: TOKEN, server: MCP_SERVER };
  const board = joanBoard({ ...connection, projectId: joan.project.id, ...options });
  onTestFinished(() => board.close());
  return board;
}

export async function setUp(transport, quirks = {}, options = {}) {
  const joan = await testJoan(quirks);
  const warnings = [];
  const board = boardOn(joan, transport, { warn: (message) => warnings.push(message), ...options });
  return { joan, board, warnings };
}

export async function list(board, query = {}) {
  const tasks = [];
  for await (const task of board.listTasks(query)) tasks.push(task);
  return tasks;
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "joan-board-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
