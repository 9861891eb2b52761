import { InputError } from "@joan-agents/core";
import { type Extraction, SOURCES, type Source } from "./sources.js";
import {
  BASE_COLUMNS,
  type BacklogField,
  DELETED_COLUMNS,
  FIELDS,
  foldName,
  MORE_COLUMNS,
  namesIn,
  STORY_COLUMNS,
} from "./vocabulary.js";

/** The column, or columns, to read a field from in place of the usual ones. */
export type ColumnMap = Partial<Record<BacklogField, string | readonly string[]>>;

/** What the columns of a table, or the keys of an object, hold. A number is a place in `names`. */
export interface Header {
  names: readonly string[];
  source: Source;
  /** For each field, the columns that can hold it, best first. */
  columns: Record<BacklogField, number[]>;
  /** The same by `BASE_COLUMNS` alone. */
  base: Record<BacklogField, number[]>;
  sections: { at: number; heading: string }[];
  extractions: (Extraction & { at: number })[];
  checklist: number[];
  doneDates: number[];
  deleted: number[];
  story: { whole: number[]; clauses: { at: number; opening: string }[]; conditions: number[] };
}

/** One row of a file, before it is read as a task. */
export interface Row {
  line: number;
  /** The file of a folder, or the sheet of a workbook. */
  file?: string;
  header: Header;
  values: readonly unknown[];
  /** How deeply it is nested under the rows before it. */
  depth?: number;
  /** The list that it is in, when a file has several that each number their rows. */
  scope?: string;
  /** The title that an earlier release gave it, from which the id on a board may have been made. */
  formerTitle?: string;
}

/** What the reader of a format is given. */
export interface Reading {
  map: ColumnMap;
  encoding?: string;
  warn(message: string): void;
}

/** A table that no known tool wrote. */
const PLAIN: Source = { name: "", signs: [] };

const MAX_NAMES_LISTED = 30;
const CUSTOM_FIELD =
  /^(?:custom field|campo personalizado|benutzerdefiniertes feld|champ personnalisé) \((.*)\)$/i;
/** Such as the end of "As a <type of user>". */
const PLACEHOLDER = /^((?:as|i|so)\b[^<([]*)[<([].*/i;

function byField(find: (field: BacklogField) => number[]): Record<BacklogField, number[]> {
  const columns = Object.fromEntries(FIELDS.map((field) => [field, [...new Set(find(field))]]));
  return columns as Record<BacklogField, number[]>;
}

/** The columns that hold a story in clauses. One such column alone, like "Role", makes no story. */
function findClauses(find: (list: string) => number[]): Record<"all" | "wish", Header["story"]["clauses"]> {
  const [role = [], wish = [], benefit = []] = [
    STORY_COLUMNS.role,
    STORY_COLUMNS.wish,
    STORY_COLUMNS.benefit,
  ].map((clause) =>
    Object.entries(clause).flatMap(([opening, list]) => find(list).map((at) => ({ at, opening }))),
  );
  const isStory = wish.length > 0 && role.length + benefit.length > 0;
  return isStory ? { all: [...role, ...wish, ...benefit], wish } : { all: [], wish: [] };
}

/** Works out what each column holds. `fallback` is the source to assume when the names show none. */
export function readHeader(names: readonly string[], map: ColumnMap = {}, fallback = PLAIN): Header {
  const places = new Map<string, number[]>();
  for (const [at, name] of names.entries()) {
    for (const form of new Set(
      [name, name.replace(CUSTOM_FIELD, "$1"), name.replace(PLACEHOLDER, "$1")].map(foldName),
    )) {
      if (form && !places.get(form)?.push(at)) places.set(form, [at]);
    }
  }
  const named = (wanted: readonly string[]): number[] => wanted.flatMap((name) => places.get(name) ?? []);
  const mapped = byField((field) => named([map[field] ?? []].flat().map(foldName)));
  const taken = new Set(Object.values(mapped).flat());
  const find = (list?: string): number[] => named(namesIn(list)).filter((at) => !taken.has(at));

  const has = (name: string): boolean =>
    name.includes("_") ? names.includes(name) : places.has(foldName(name));
  const source = SOURCES.find(({ signs }) => signs.some((sign) => sign.split(" ").every(has))) ?? fallback;
  const baseNames: Partial<Record<BacklogField, string>> = BASE_COLUMNS;
  const base = byField((field) => namesIn(baseNames[field]).flatMap((name) => places.get(name)?.[0] ?? []));
  const columns = byField((field) =>
    map[field]
      ? mapped[field]
      : [source.columns, baseNames, MORE_COLUMNS].flatMap((all) => find(all?.[field])),
  );
  const clauses = findClauses((list) => named(namesIn(list)));
  if (!map.title) {
    const stories = find(STORY_COLUMNS.whole);
    const others = columns.title.filter((at) => !stories.includes(at));
    const storyNames = find(STORY_COLUMNS.name);
    if (storyNames.length > 0) columns.title = [...others, ...storyNames];
    columns.title.push(...clauses.wish.map(({ at }) => at));
  }
  const story = {
    whole: map.description ? [] : find(STORY_COLUMNS.whole).filter((at) => at !== columns.title[0]),
    clauses: map.description ? [] : clauses.all,
    conditions: map.criteria ? [] : find(STORY_COLUMNS.conditions),
  };
  const sections = [
    ...Object.entries(source.sections ?? {}).flatMap(([name, heading]) =>
      find(foldName(name)).map((at) => ({ at, heading })),
    ),
    ...mapped.description.slice(1).map((at) => ({ at, heading: names[at] ?? "" })),
  ];
  // "Summary" is the title on Jira, and the description beside a column that is called "Title".
  base.description = base.description.filter((at) => at !== base.title[0]);
  columns.description = columns.description.filter(
    (at) => (at !== columns.title[0] || taken.has(at)) && !sections.some((section) => section.at === at),
  );
  const extractions = (source.extractions ?? [])
    .filter(({ field }) => !(field in map))
    .flatMap((extraction) => find(extraction.columns).map((at) => ({ ...extraction, at })));
  const doneDates = map.status || map.done ? [] : find(source.doneDates);
  return {
    names,
    source,
    columns,
    base,
    sections,
    extractions,
    checklist: find(source.checklist),
    doneDates,
    deleted: find(DELETED_COLUMNS),
    story,
  };
}

/** Such as `"Type", "Feature"`. */
export function listNames(names: Iterable<string>): string {
  const all = [...new Set(names)].filter((name) => name.trim());
  const shown = all.slice(0, MAX_NAMES_LISTED).map((name) => JSON.stringify(name.trim().slice(0, 60)));
  return shown.join(", ") + (all.length > shown.length ? ` and ${all.length - shown.length} more` : "");
}

/** Refuses a map that names a column which the file does not have. */
export function requireMapped(map: ColumnMap, names: readonly string[]): void {
  const known = new Set(names.map(foldName));
  const missing = Object.values(map)
    .flat()
    .filter((name) => name !== undefined && !known.has(foldName(name)));
  if (missing.length === 0) return;
  throw new InputError(`No column is called ${listNames(missing)}. The columns are ${listNames(names)}.`);
}

/** How to go on when no column is known to hold the title. */
export const titleAdvice = (names: readonly string[]): string =>
  `The columns are ${listNames(names)}. Choose one with --map title=NAME.`;

/** Where a row is, to start a message with. */
export const placeOf = ({ file, line }: { file?: string; line: number }): string =>
  file === undefined ? `Line ${line}` : `${file}, line ${line}`;
