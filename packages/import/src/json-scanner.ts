import { InputError } from "@joan-agents/core";

/** Where a JSON value lies among the bytes. */
export interface Span {
  start: number;
  end: number;
}

const byte = (character: string): number => character.charCodeAt(0);
const [QUOTE, BACKSLASH, SLASH, STAR] = [byte('"'), byte("\\"), byte("/"), byte("*")];
const [COMMA, COLON, SPACE, NEWLINE] = [byte(","), byte(":"), byte(" "), byte("\n")];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [byte("["), byte("]"), byte("{"), byte("}")];

/**
 * Finds where JSON values start and end without building them, so that rows can be counted and parsed one at a
 * time. It checks only that brackets and quotes close: the rest is left to whatever parses a span.
 *
 * `JSON.parse` cannot stand in for this. It builds every row before any can be counted, so 20 MiB of `{},` took
 * 675 MiB, and a file at the size limit would end the process. It also tells no row's line.
 */
export class JsonScanner {
  #counted = { offset: 0, line: 1 };

  constructor(private readonly bytes: Buffer) {}

  isList = ({ start }: Span): boolean => this.bytes[start] === OPEN_LIST;
  isObject = ({ start }: Span): boolean => this.bytes[start] === OPEN_OBJECT;
  text = ({ start, end }: Span): string => this.bytes.toString("utf8", start, end);

  /** Quick when the offsets come in order. */
  lineAt(offset: number): number {
    if (offset < this.#counted.offset) this.#counted = { offset: 0, line: 1 };
    for (let at = this.#counted.offset; at < offset; at++)
      if (this.bytes[at] === NEWLINE) this.#counted.line++;
    this.#counted.offset = offset;
    return this.#counted.line;
  }

  /** The values of the whole file, the items of a list, or an object's keys and values in turn. */
  *values(within?: Span): Generator<Span> {
    const stop = within ? within.end - 1 : this.bytes.length;
    for (let start = this.#skipFiller(within ? within.start + 1 : 0); start < stop; ) {
      const end = this.#endOfValue(start);
      yield { start, end };
      start = this.#skipFiller(end);
    }
  }

  #skipComment(at: number): number {
    const { bytes } = this;
    if (bytes[at] !== SLASH || (bytes[at + 1] !== SLASH && bytes[at + 1] !== STAR)) return at;
    const closer = bytes[at + 1] === SLASH ? "\n" : "*/";
    const found = bytes.indexOf(closer, at + 2);
    if (found < 0 && closer === "*/") throw this.#neverClosed(at);
    return found < 0 ? bytes.length : found + closer.length;
  }

  #isFiller(at: number): boolean {
    const code = this.bytes[at];
    return code !== undefined && (code <= SPACE || code === COMMA || code === COLON);
  }

  #skipFiller(from: number): number {
    for (let at = from; ; ) {
      const next = this.#isFiller(at) ? at + 1 : this.#skipComment(at);
      if (next === at) return at;
      at = next;
    }
  }

  #endOfString(start: number): number {
    const { bytes } = this;
    for (let at = start + 1; at < bytes.length; at++) {
      const code = bytes[at];
      if (code === QUOTE) return at + 1;
      if (code === BACKSLASH) at++;
      else if (code === NEWLINE) break;
    }
    throw this.#neverClosed(start);
  }

  #endOfWord(start: number): number {
    const { bytes } = this;
    const ends = (at: number): boolean =>
      this.#isFiller(at) || bytes[at] === CLOSE_LIST || bytes[at] === CLOSE_OBJECT;
    let at = start + 1;
    while (at < bytes.length && !ends(at)) at++;
    return at;
  }

  #endOfValue(start: number): number {
    const { bytes } = this;
    if (bytes[start] === QUOTE) return this.#endOfString(start);
    if (bytes[start] !== OPEN_LIST && bytes[start] !== OPEN_OBJECT) return this.#endOfWord(start);
    for (let at = start, depth = 0; at < bytes.length; ) {
      const code = bytes[at];
      if (code === OPEN_LIST || code === OPEN_OBJECT) depth++;
      else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === 0) return at + 1;
      if (code === QUOTE) at = this.#endOfString(at);
      else at = code === SLASH ? Math.max(at + 1, this.#skipComment(at)) : at + 1;
    }
    throw this.#neverClosed(start);
  }

  #neverClosed(at: number): InputError {
    const opener = this.text({ start: at, end: at + 1 });
    return new InputError(
      `Line ${this.lineAt(at)}: not valid JSON, because a ${opener} is never closed. Was the file cut short?`,
    );
  }
}
