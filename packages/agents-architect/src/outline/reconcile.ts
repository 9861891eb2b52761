import type { Codebase } from "@joan-agents/codebase";
import type { Criterion, Subtask } from "@joan-agents/core";
import { inExecutionOrder } from "@joan-agents/core/internal";
import { append, inPhase, MAX_FILES, MAX_TEXT_LENGTH, type Phase } from "./subtasks.js";
import { code, oneLine } from "./text.js";

const PHASES: Phase[] = ["DES", "DEV", "TEST"];

/**
 * Makes the sub-tasks consistent with each other and with the repository as it is now, since files move and reviewers
 * edit plans. Returns them phase by phase, and tells `report` what it had to take out.
 */
export async function reconcile(
  subtasks: readonly Subtask[],
  criteria: readonly Criterion[],
  codebase: Codebase,
  files: ReadonlySet<string>,
  report: (change: string) => void,
): Promise<Subtask[]> {
  const ordered: Subtask[] = [];
  for (const phase of PHASES) {
    for (const { id, ...fields } of inPhase(subtasks, phase)) {
      if (fields.text.length > MAX_TEXT_LENGTH || fields.files.length > MAX_FILES) {
        report(`Shortened ${id} to the limits of a sub-task.`);
      }
      const copy = {
        text: oneLine(fields.text, MAX_TEXT_LENGTH),
        files: fields.files.slice(0, MAX_FILES),
        dependsOn: [],
        covers: fields.covers.filter((each) => criteria.some((c) => c.id === each)),
      };
      if (!ordered.some((other) => other.id === id)) ordered.push({ id, ...copy });
      else report(`Renamed the second ${id} to ${append(ordered, phase, copy, subtasks).id}.`);
    }
  }

  const byId = new Map(ordered.map((subtask) => [subtask.id, subtask]));
  const needs = (subtask: Subtask, id: string, seen = new Set<string>()): boolean =>
    subtask.id === id ||
    subtask.dependsOn.some((each) => {
      const next = seen.has(each) ? undefined : byId.get(each);
      return next !== undefined && needs(next, id, seen.add(each));
    });
  const phaseOf = ({ id }: Subtask): number => PHASES.findIndex((phase) => id.startsWith(`${phase}-`));

  const wanted = PHASES.flatMap((phase) => inPhase(subtasks, phase)).map(({ dependsOn }) => dependsOn);
  for (const [index, subtask] of ordered.entries()) {
    for (const id of new Set(wanted[index])) {
      const other = byId.get(id);
      if (other && phaseOf(other) <= phaseOf(subtask) && !needs(other, subtask.id))
        subtask.dependsOn.push(id);
      else report(`${subtask.id} no longer depends on ${oneLine(id, 20)}, which cannot come before it.`);
    }
  }

  const creators = new Map<string, Subtask>();
  for (const subtask of inExecutionOrder(ordered)) {
    const planned = subtask.files;
    subtask.files = [];
    for (const { path, action } of new Map(planned.map((file) => [file.path, file])).values()) {
      const creator = creators.get(path);
      if (files.has(path) || creator) {
        subtask.files.push({ path, action: "change" });
        if (creator && !needs(subtask, creator.id)) subtask.dependsOn.push(creator.id);
      } else if (action === "create" && path.length <= 400 && (await codebase.canCreate(path))) {
        subtask.files.push({ path, action });
        creators.set(path, subtask);
      } else report(`Took ${code(oneLine(path, 100))} out of ${subtask.id}: no plan can use that path now.`);
    }
  }
  return ordered;
}
