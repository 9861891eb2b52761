import { posix } from "node:path";
import { fileKind } from "@joan-agents/codebase";

const { basename, dirname, extname, join, relative } = posix;

/** What marks a file's name as a test's, before or after the name of its subject. */
const TEST_NAME = /^(test_)?(.+?)([._-](?:test|spec)s?|Tests?)?$/;
const TEST_FOLDER = /^(?:tests?|__tests__|spec|testing)$/;
/** Names that only say "this folder". */
const FOLDER_MODULE = /^(?:index|__init__|mod|tests?)$/;
/** Folders that say nothing about a file's subject. */
const LAYOUT = /^(?:\.|src|lib|main|java|tests?|__tests__|spec|testing|unit)$/;

const languageOf = (path: string): string =>
  extname(path)
    .replace(/^\.[cm]?[jt]sx?$/, ".js")
    .replace(".pyx", ".py");
const stemOf = (path: string): string => basename(path, extname(path));
const plain = (name: string): string => name.toLowerCase().replace(/[_-]|s$/g, "");
const topicsOf = (path: string): string[] =>
  dirname(path)
    .split("/")
    .filter((name) => !LAYOUT.test(name))
    .map(plain);

/** What a file is called: its own name, or its folder's where it is that folder's module. */
export function subjectOf(path: string): string {
  const stem = stemOf(path);
  const name = FOLDER_MODULE.test(stem) && topicsOf(path).length > 0 ? basename(dirname(path)) : stem;
  return LAYOUT.test(name) ? stem : name;
}

function testedSubject(test: string): string {
  return plain(TEST_NAME.exec(subjectOf(test))?.[2] ?? "");
}

/** The root, then each folder on the way to a file. */
const foldersOf = (path: string): string[] =>
  path.split("/").map((_, depth, names) => names.slice(0, depth).join("/"));

/** What the existing tests of one language show about where tests go. */
interface Examples {
  /** By folder: the least deep test in or below it. */
  nearest: Map<string, string>;
  folders: Set<string>;
  hasIndexTests: boolean;
  usesFolderNames: boolean;
}

/** A repository's files, arranged so that no task has to go through them all. */
interface Layout {
  /** By language and subject. */
  sources: Map<string, string[]>;
  tests: Map<string, string[]>;
  sourceFolders: Set<string>;
  /** By language. */
  examples: Map<string, Examples>;
}

/** One outline looks up the tests of several files in the same listing. */
const layouts = new WeakMap<readonly string[], Layout>();
const keyOf = (path: string, subject: string): string => `${languageOf(path)} ${subject}`;

function groupBy(paths: readonly string[], key: (path: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const name = key(path);
    if (!groups.get(name)?.push(path)) groups.set(name, [path]);
  }
  return groups;
}

function examplesAmong(tests: readonly string[]): Examples {
  const marked = tests.filter((path) => TEST_NAME.exec(stemOf(path))?.[2] !== stemOf(path));
  // Some repositories mark a test only by its folder, as in `test/router.js`.
  const unmarked = tests.filter(
    (path) => TEST_FOLDER.test(basename(dirname(path))) && /^\.(?:js|rs|rb)$/.test(languageOf(path)),
  );
  const examples = marked.length > 0 ? marked : unmarked;
  const nearest = new Map<string, string>();
  for (const path of examples.toSorted((a, b) => a.split("/").length - b.split("/").length)) {
    for (const folder of foldersOf(path)) if (!nearest.has(folder)) nearest.set(folder, path);
  }
  return {
    nearest,
    folders: new Set(examples.map(dirname)),
    hasIndexTests: examples.some((path) => TEST_NAME.exec(stemOf(path))?.[2] === "index"),
    usesFolderNames: examples.some((path) => testedSubject(path) === plain(basename(dirname(path)))),
  };
}

function layoutOf(files: readonly string[]): Layout {
  const known = layouts.get(files);
  if (known) return known;
  const kinds = groupBy(files, fileKind);
  const [sources, tests] = [kinds.get("source") ?? [], kinds.get("test") ?? []];
  const layout = {
    sources: groupBy(sources, (path) => keyOf(path, plain(subjectOf(path)))),
    tests: groupBy(tests, (path) => keyOf(path, testedSubject(path))),
    sourceFolders: new Set(sources.map(dirname)),
    examples: new Map(
      [...groupBy(tests, languageOf)].map(([language, some]) => [language, examplesAmong(some)]),
    ),
  };
  layouts.set(files, layout);
  return layout;
}

function best(paths: readonly string[], merit: (path: string) => number): string | undefined {
  return paths.map((path) => ({ path, merit: merit(path) })).sort((a, b) => b.merit - a.merit)[0]?.path;
}

/** The source files of this name and language, `source` among them. */
function namesakesOf(source: string, files: readonly string[]): string[] {
  return layoutOf(files).sources.get(keyOf(source, plain(subjectOf(source)))) ?? [];
}

/** The test file that is named after `source`, and after no namesake in another folder. */
export function existingTestFor(source: string, files: readonly string[]): string | undefined {
  const named = layoutOf(files).tests.get(keyOf(source, plain(subjectOf(source)))) ?? [];
  const namesakes = namesakesOf(source, files);
  const closeness = (file: string, test: string): number => {
    const [own, others] = [topicsOf(file), topicsOf(test)];
    const common = own.filter((topic) => others.includes(topic)).length;
    return 3 * common - own.length - others.length;
  };
  const tests = named.filter(
    (test) =>
      stemOf(test) !== "__init__" &&
      namesakes.every((other) => closeness(other, test) <= closeness(source, test)),
  );
  return best(tests, (test) => closeness(source, test));
}

/** Where a test of `source` would go: where the language demands, or else as the nearest test is placed and named. */
export function newTestFor(source: string, files: readonly string[]): string | undefined {
  const [folder, extension] = [dirname(source), extname(source)];
  if (extension === ".go") return join(folder, `${stemOf(source)}_test.go`);
  if (/(?:^|\/)src\/main\//.test(source)) {
    return join(`${folder}/`.replace("src/main/", "src/test/"), `${stemOf(source)}Test${extension}`);
  }

  const subject = subjectOf(source).replace(/^_+|_+$/g, "");
  // Where the tests of several folders meet, `test_base.py` would not say which `base.py` it is about.
  const parent = basename(dirname(subjectOf(source) === stemOf(source) ? source : folder));
  const isShared = namesakesOf(source, files).length > 1 && !LAYOUT.test(parent) && extension !== ".java";
  const distinct = isShared ? `${parent}${languageOf(source) === ".js" ? "-" : "_"}${subject}` : subject;
  const { sourceFolders, examples: byLanguage } = layoutOf(files);
  const { nearest, folders, hasIndexTests, usesFolderNames } =
    byLanguage.get(languageOf(source)) ?? examplesAmong([]);
  const example = foldersOf(source)
    .map((each) => nearest.get(each))
    .findLast(Boolean);
  if (!example) {
    if (languageOf(source) === ".py") return `tests/test_${distinct}.py`;
    if (languageOf(source) === ".js") return join(folder, `${stemOf(source)}.test${extension}`);
    if (extension === ".java") return join(folder, `${subject}Test.java`);
    // Rust keeps unit tests in the file that they test.
    return extension === ".rs" ? source : undefined;
  }

  const [, prefix = "", , suffix = ""] = TEST_NAME.exec(stemOf(example)) ?? [];
  const named = (stem: string): string =>
    `${prefix}${stem}${suffix}${extension.endsWith("sx") ? extension : extname(example)}`;
  const names = dirname(example).split("/");
  const depth = names.findIndex((each) => TEST_FOLDER.test(each));
  // Beside `a/index.ts`, the test is `index.test.ts`, unless this repository calls such tests after their folder.
  const local = stemOf(source) === "index" && (hasIndexTests || !usesFolderNames) ? "index" : subject;
  if (depth < 0) return join(folder, named(local));
  const [owner, testFolder] = [names.slice(0, depth).join("/"), names[depth] ?? ""];
  // A test folder that belongs to other code shows that each source folder has its own.
  if (owner === folder || (testFolder === "__tests__" && owner.includes("/") && sourceFolders.has(owner)))
    return join(folder, testFolder, named(local));
  if (owner && !source.startsWith(`${owner}/`))
    return join(...folder.split("/").slice(0, depth), testFolder, named(subject));

  // `test/a/x.test.ts` for `src/a/x.ts` shows that the tests mirror the source's folders.
  const [root = "", ...below] = relative(owner, folder).split("/");
  const inside = `${join(owner, testFolder)}/`;
  const mirrors = [...folders].some(
    (each) => each.startsWith(inside) && sourceFolders.has(join(owner, root, each.slice(inside.length))),
  );
  return mirrors ? join(owner, testFolder, ...below, named(local)) : join(owner, testFolder, named(distinct));
}
