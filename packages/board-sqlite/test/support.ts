import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqliteBoard } from "@joan-agents/board-sqlite";
import { onTestFinished } from "vitest";

export const named = (name: string) => ({ id: name, name });
export const draft = (title: string, description = "") => ({ title, description, column: named("To Do") });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "joan-sqlite-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const temporaryPath = () => join(temporaryFolder(), "board.db");

export function open(path = temporaryPath()) {
  const board = sqliteBoard({ path });
  onTestFinished(() => board.close());
  return board;
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
