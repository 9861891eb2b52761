// Runs the conformance checks on a scratch board, which it removes afterwards.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkBoard } from "@joan-agents/core/testing";
import { fileBoard } from "./board.js";

const folder = mkdtempSync(join(tmpdir(), "file-board-"));
try {
  await checkBoard(fileBoard(folder));
  console.log("The adapter passes.");
} finally {
  rmSync(folder, { recursive: true });
}
