// Settles each task's id, and turns the file's references into ids.
import type { Entry } from "./task.js";

const SHORT_NUMBER = /^\d{1,3}$/;

const inScope = (scope: string | undefined, name: string): string => `${scope ?? ""}\n${name}`;

/** Sub-tasks that are numbered from 1 under each parent take its id as a prefix, as in `3.1`. */
function nest(entries: readonly Entry[]): Map<Entry, Entry> {
  const parents = new Map<Entry, Entry>();
  const above: Entry[] = [];
  for (const entry of entries) {
    while ((above.at(-1)?.depth ?? -1) >= entry.depth) above.pop();
    const parent = above.at(-1);
    above.push(entry);
    if (!parent) continue;
    parents.set(entry, parent);
    if (!entry.isNested || !SHORT_NUMBER.test(entry.task.id)) continue;
    entry.task.id = `${parent.task.id}.${entry.task.id}`;
    entry.ids = [entry.task.id];
  }
  return parents;
}

/** Where two repositories or tags have a number in common, all but the first put their name before their numbers. */
function separateScopes(entries: readonly Entry[]): void {
  const owners = new Map<string, string | undefined>();
  const clashing = new Set<string>();
  for (const { task, scope } of entries) {
    if (!owners.has(task.id)) owners.set(task.id, scope);
    else if (scope !== undefined && owners.get(task.id) !== scope) clashing.add(scope);
  }
  for (const { task, scope } of entries) {
    if (scope === undefined) continue;
    task.scope = { name: scope, id: `${scope.slice(0, 100).replace(/[^\p{L}\p{N}]+/gu, "-")}-${task.id}` };
    if (!clashing.has(scope)) continue;
    task.plain ??= { id: task.id, description: task.description };
    task.id = task.scope.id;
  }
}

/** Gives the entries' tasks their final `id`, and their `parent` and `blockers`. Returns the references that it could not use. */
export function linkEntries(entries: readonly Entry[]): string[] {
  const parents = nest(entries);
  separateScopes(entries);

  // A task's own id wins over another's second id, and both over a title.
  const byName = new Map<string, Entry>();
  for (const entry of entries)
    for (const id of entry.ids) byName.set(inScope(entry.scope, id.toLowerCase()), entry);
  for (const entry of entries) byName.set(inScope(entry.scope, entry.ids[0]?.toLowerCase() ?? ""), entry);
  const byTitle = new Map(
    entries.toReversed().map((entry) => [inScope(entry.scope, entry.task.title), entry]),
  );

  function resolve(entry: Entry, cell: string): (Entry | string)[] {
    const parentId = entry.isNested ? parents.get(entry)?.ids[0] : undefined;
    const named = (name: string): Entry | undefined => byName.get(inScope(entry.scope, name.toLowerCase()));
    const find = (name: string): Entry | undefined =>
      (parentId === undefined ? undefined : named(`${parentId}.${name}`)) ??
      named(name) ??
      // A spreadsheet or a data frame can turn the number 12 into 12.0.
      named(name.normalize("NFKC").replace(/^#|(?<=^\d+)\.0$/g, "")) ??
      byTitle.get(inScope(entry.scope, name));
    const whole = find(cell);
    if (whole) return [whole];
    const names = cell.split(/[,;\n]/).map((name) => name.trim());
    return names.filter((name) => !/^(-|none|n\/a|)$/i.test(name)).map((name) => find(name) ?? name);
  }

  const idOf = (found: Entry | string): string => (typeof found === "string" ? found : found.task.id);
  const blockers = new Map<Entry, Set<string>>();
  const block = (entry: Entry, id: string): void => {
    if (id !== entry.task.id) blockers.set(entry, (blockers.get(entry) ?? new Set<string>()).add(id));
  };
  const lost: string[] = [];
  for (const entry of entries) {
    const all = (cells: string[]): (Entry | string)[] => cells.flatMap((cell) => resolve(entry, cell));
    const named = all(entry.references.parent);
    const parent = parents.get(entry) ?? named.find((found) => typeof found !== "string") ?? named[0];
    if (parent !== undefined && parent !== entry) entry.task.parent = idOf(parent);
    for (const found of all(entry.references.blockers)) block(entry, idOf(found));
    for (const found of all(entry.references.blocks)) {
      if (typeof found === "string") lost.push(found);
      else block(found, entry.task.id);
    }
    // Asana names a parent by its title, and puts sub-tasks below it: of equal titles, the nearest above is meant.
    byTitle.set(inScope(entry.scope, entry.task.title), entry);
  }
  for (const [{ task }, ids] of blockers) task.blockers = [...ids];
  return lost;
}
