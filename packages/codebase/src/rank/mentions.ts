/** How surely a text points at a file, from 0 to 1, in each of three ways. */
export interface Mention {
  /** By its path or its name, with the extension. */
  path: number;
  /** As a module, as in `billing.invoice` or `billing::invoice`. */
  module: number;
  /** In a stack trace. A frame nearer to the error scores higher. */
  frame: number;
}

const REFERENCE = /(?<![\w-])[\w-]+(?:(?:[./\\]|::)[\w-]+)+/g;
/** Files at the root that people name without their extension. */
const BARE_NAME = /\b(?:README|CHANGELOG|CONTRIBUTING|LICENSE|Dockerfile|Makefile)\b(?![./]\w)/g;
/** What follows a path in a stack trace: Python's form, then everyone else's. */
const FRAME = /^(?:(", line \d| in \S{1,100}\(|:\d{1,6},? in |:\d{1,6}: in |\(\d{1,6}\)\w)|:\d)/;
/** Files that stand for their folder. */
const FOLDER_MODULE = /^(?:__init__|index|mod)$/;

interface Candidate {
  file: number;
  /** The parts of its path, the last without the extension. */
  parts: string[];
  extension: string;
  /** Whether `parts` leaves out a name such as `index`. */
  isFolder: boolean;
}

/** Finds the files that a text refers to, by their place in `paths`. A reference that fits several files is divided among them. */
export function findMentions(
  paths: readonly string[],
  candidates: ReadonlyMap<string, Candidate[]>,
  text: string,
): Map<number, Mention> {
  const references = [...text.matchAll(REFERENCE)].map(({ 0: reference, index }) => ({
    parts: reference.split(/[./\\]|::/).slice(-30),
    frame: FRAME.exec(text.slice(index + reference.length, index + reference.length + 110)),
  }));

  const mentions = new Map<number, Mention>();
  const credit = (found: readonly { file: number }[], way: keyof Mention, strength: number): void => {
    for (const { file } of found) {
      const mention = mentions.get(file) ?? { path: 0, module: 0, frame: 0 };
      mention[way] = Math.max(mention[way], strength / found.length);
      mentions.set(file, mention);
    }
  };

  for (const name of new Set(text.match(BARE_NAME))) {
    const file = paths.findIndex((path) => path === name || path === `${name}.md` || path === `${name}.rst`);
    if (file >= 0) credit([{ file }], "path", 1);
  }

  const innermostFirst: Candidate[][] = [];
  for (const { parts, frame } of references) {
    const { found, byPath } = resolve(parts, candidates);
    if (found.length === 0) continue;
    if (!byPath || !frame) credit(found, byPath ? "path" : "module", 1);
    // Python prints the innermost frame last.
    else if (frame[1]) innermostFirst.unshift(found);
    else innermostFirst.push(found);
  }
  const frames = new Map(innermostFirst.map((found) => [found[0]?.file, found]));
  for (const [depth, found] of [...frames.values()].entries())
    credit(found, "frame", 1 / Math.sqrt(depth + 1));
  return mentions;
}

/** The files by the last part of each name that a text could give them. */
export function pathsByName(paths: readonly string[]): Map<string, Candidate[]> {
  const byName = new Map<string, Candidate[]>();
  for (const [file, path] of paths.entries()) {
    const slash = path.lastIndexOf("/");
    const dot = path.lastIndexOf(".");
    if (dot <= slash + 1) continue;
    const stem = path.slice(Math.max(slash, path.lastIndexOf(".", dot - 1)) + 1, dot);
    const parts = path.slice(0, dot).split(/[./]/);
    for (const form of FOLDER_MODULE.test(stem) ? [parts, parts.slice(0, -1)] : [parts]) {
      const name = form.at(-1) ?? "";
      const list = byName.get(name) ?? [];
      list.push({ file, parts: form, extension: path.slice(dot + 1), isFolder: form !== parts });
      byName.set(name, list);
    }
  }
  return byName;
}

/** The files whose paths end with the longest run of the reference's parts. */
function resolve(
  parts: readonly string[],
  byName: ReadonlyMap<string, Candidate[]>,
): { found: Candidate[]; byPath: boolean } {
  let found: Candidate[] = [];
  let best = 1;
  let byPath = false;
  for (const [position, name] of parts.entries()) {
    for (const candidate of byName.get(name) ?? []) {
      let run = 1;
      while (run <= position && parts[position - run] === candidate.parts.at(-1 - run)) run++;
      const hasExtension = !candidate.isFolder && parts[position + 1] === candidate.extension;
      const isWholePath = run === candidate.parts.length;
      const fit = run + (hasExtension ? (isWholePath ? 1.75 : 1.5) : 0);
      if (fit > best) [found, best, byPath] = [[], fit, hasExtension];
      if (fit === best && fit > 1) found.push(candidate);
    }
  }
  return { found, byPath };
}
