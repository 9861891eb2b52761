import { extract, holdsText, markdownAt, textAt, wordsIn } from "./cells.js";
import type { Row } from "./columns.js";
import type { Extraction } from "./sources.js";
import type { BacklogField } from "./vocabulary.js";

/** What became of the cells of the rows so far. */
export interface Usage {
  used: Map<string, Set<string>>;
  unused: Set<string>;
  unknownPriorities: Set<string>;
  unknownStatuses: Set<string>;
}

const REFERENCE_KEYS = ["key", "identifier", "number", "iid", "gid", "id"];

export const emptyUsage = (): Usage => ({
  used: new Map(),
  unused: new Set(),
  unknownPriorities: new Set(),
  unknownStatuses: new Set(),
});

/** The cells of one row. It notes which were read, and for which field. */
export class RowReader {
  readonly #read = new Set<number>();

  constructor(
    readonly row: Row,
    private readonly usage: Usage,
  ) {}

  note(field: string, at: number): void {
    this.#read.add(at);
    const { used } = this.usage;
    const name = this.row.header.names[at]?.trim() ?? "";
    if (!used.get(field)?.add(name)) used.set(field, new Set([name]));
  }

  text(field: BacklogField, at: number | undefined, read = markdownAt): string {
    const text = at === undefined ? "" : read(this.row, at);
    if (at === undefined || !text.trim()) return "";
    this.note(field, at);
    return text;
  }

  /** The first of the field's columns that is not empty. */
  first(field: BacklogField, read = markdownAt): string {
    return this.text(field, firstFilled(this.row, this.row.header.columns[field]), read);
  }

  /** What the source's extractions find. */
  extracted(field: Extraction["field"]): string[] {
    return this.row.header.extractions.flatMap((extraction) => {
      const words = extraction.field === field ? extract(this.row.values[extraction.at], extraction) : [];
      if (words.length > 0 && field !== "skip" && field !== "alias") this.note(field, extraction.at);
      return words;
    });
  }

  words(field: BacklogField, places = this.row.header.columns[field], keys?: string[]): string[] {
    return places.flatMap((at) => {
      const words = wordsIn(this.row.values[at], keys);
      if (words.length > 0) this.note(field, at);
      return words;
    });
  }

  references(field: "parent" | "blockers" | "blocks"): string[] {
    const extracted = this.extracted(field);
    const unread = this.row.header.columns[field].filter((at) => !this.#read.has(at));
    // An object that the source's extractions passed over is a link of another kind, such as "related".
    const keysAt = (at: number): string[] =>
      this.row.header.extractions.some((extraction) => extraction.at === at) ? [] : REFERENCE_KEYS;
    return [...extracted, ...unread.flatMap((at) => this.words(field, [at], keysAt(at)))];
  }

  noteUnused(): void {
    for (const [at, value] of this.row.values.entries()) {
      const name = this.row.header.names[at]?.trim() || `column ${at + 1}`;
      if (!this.#read.has(at) && !this.usage.unused.has(name) && holdsText(value))
        this.usage.unused.add(name);
    }
  }
}

/** The first of these columns whose cell is not empty. */
export const firstFilled = (row: Row, places: number[]): number | undefined =>
  places.find((at) => textAt(row, at).trim() !== "");
