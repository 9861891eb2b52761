// Puts the parents and blockers of imported rows on a board.

import type { Task, TaskLink } from "@joan-agents/core";
import { BoardError } from "@joan-agents/core";
import type { Connection } from "@joan-agents/core/internal";
import { addTask } from "@joan-agents/core/internal";
import { placeOf } from "./columns.js";
import type { BacklogTask } from "./task.js";

/** The task at the far end of a link. */
export type Target = Pick<Task, "id" | "key">;

interface Links {
  parent?: Target;
  blockers: Target[];
}

/** The lines go first, where they cannot be read as part of the criteria. */
export function withLinkLines(description: string, { parent, blockers }: Links): string {
  const lines = [
    parent && `Part of ${parent.key}`,
    blockers[0] && `Blocked by ${blockers.map(({ key }) => key).join(", ")}`,
  ];
  return [...lines, description].filter(Boolean).join("\n\n");
}

/** A description without the lines that `withLinkLines` adds. */
export const withoutLinkLines = (description: string): string =>
  description.replace(/^(?:(?:Part of|Blocked by) .*\s*){1,2}/, "");

/** The links that `withLinkLines` put in a description. A link that would have closed a circle is not among them. */
export function linksNamedIn(description: string, { parent, blockers }: Links): Links {
  const lines = description.slice(0, description.length - withoutLinkLines(description).length);
  const isNamed = ({ key }: Target): boolean => lines.replaceAll("\\", "").includes(key);
  return { parent: parent && isNamed(parent) ? parent : undefined, blockers: blockers.filter(isNamed) };
}

function warnOfLostLinks({ emit }: Connection, lost: { row: BacklogTask; id: string }[]): void {
  if (!lost[0]) return;
  const others = lost.length > 1 ? ` The same goes for ${lost.length - 1} more.` : "";
  emit({
    type: "warning",
    message: `${placeOf(lost[0].row)}: the link to ${lost[0].id} was left out, because that task is not on the board, or the links form a circle.${others}`,
  });
}

/** Adds a row's task under its parent, or by itself when the tracker allows that parent no such child. */
export function addLinkedTask(
  connection: Connection,
  row: BacklogTask,
  links: Links,
  idempotencyKey: string,
): Promise<Task> {
  const draft = {
    idempotencyKey,
    title: row.title,
    description: withLinkLines(row.description, links),
    priority: row.priority,
  };
  return addTask(connection, { ...draft, parentId: links.parent?.id }).catch((error: unknown) => {
    if (!links.parent || !(error instanceof BoardError) || error.kind !== "invalid") throw error;
    return addTask(connection, draft);
  });
}

/**
 * Makes the tracker's own links. The description has them too, so nothing is lost when a tracker refuses one. Resolves
 * with false when a link failed for a cause that can go away.
 */
export async function linkNatively(
  { board, access, emit }: Connection,
  id: string,
  { parent, blockers }: Links,
): Promise<boolean> {
  let isFinished = true;
  const links: TaskLink[] = blockers.map((task) => ({ kind: "blocker", taskId: task.id }));
  if (parent) links.unshift({ kind: "parent", taskId: parent.id });
  for (const link of board.linkTask ? links : []) {
    await access
      .writeUntilDone(async () => board.linkTask?.(id, link))
      .catch((error: unknown) => {
        if (!(error instanceof BoardError)) throw error;
        const isFinal = error.kind === "invalid" || error.kind === "not-found";
        isFinished &&= isFinal;
        const advice = isFinal ? "" : " Import again to add it.";
        emit({
          type: "warning",
          message: `A link is only in the task's description. ${error.message}${advice}`,
        });
      });
  }
  return isFinished;
}

/** `linksOf` gives the tasks that a row is linked to, and `report` warns of the links that led nowhere. */
export function linkFinder(
  connection: Connection,
  targets: Map<string, Target>,
  find: (id: string) => Promise<Task | undefined>,
): { linksOf(row: BacklogTask): Promise<Links>; report(): void } {
  const lost: { row: BacklogTask; id: string }[] = [];
  async function linksOf(row: BacklogTask): Promise<Links> {
    async function target(id: string): Promise<Target | undefined> {
      // A number outside the file may be another repository's on the board.
      const found = targets.get(id) ?? (row.scope ? undefined : await find(id));
      if (!found) lost.push({ row, id });
      return found;
    }
    const links: Links = {
      parent: row.parent === undefined ? undefined : await target(row.parent),
      blockers: [],
    };
    for (const id of row.blockers ?? [])
      links.blockers.push(...[await target(id)].filter((task) => task !== undefined));
    return links;
  }
  return { linksOf, report: () => warnOfLostLinks(connection, lost) };
}
