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

/** A repository's files, arranged so that no task has to go through them all. Keys start with the language. */
interface Layout {
  /** By subject. */
  sources: Map<string, string[]>;
  tests: Map<string, string[]>;
  /** By folder: the least deep test in or below it whose name marks it as a test. */
  marked: Map<string, string>;
  /** The same for tests that only their folder marks, as in `test/router.js`. */
  unmarked: Map<string, string>;
}

/** A codebase gives out the same listing until a file changes. */
const layouts = new WeakMap<readonly string[], Layout>();
const keyOf = (path: string, name: string): string => `${languageOf(path)} ${name}`;

function layoutOf(files: readonly string[]): Layout {
  const known = layouts.get(files);
  if (known) return known;
  const layout: Layout = { sources: new Map(), tests: new Map(), marked: new Map(), unmarked: new Map() };
  const add = (groups: Map<string, string[]>, key: string, path: string): void => {
    if (!groups.get(key)?.push(path)) groups.set(key, [path]);
  };
  for (const path of files) {
    const kind = fileKind(path);
    if (kind === "source") add(layout.sources, keyOf(path, plain(subjectOf(path))), path);
    if (kind !== "test") continue;
    add(layout.tests, keyOf(path, testedSubject(path)), path);
    const isMarked = TEST_NAME.exec(stemOf(path))?.[2] !== stemOf(path);
const isInTestFolder = TEST_FOLDER.test(basename(dirname(path))) && /^\.(?:js|rs|rb)$/.test(languageOf(path));
if (!isMarked && !isInTestFolder) continue;
const examples = isMarked ? layout.marked : layout.unmarked;
    const folders = foldersOf(path);
    for (const key of folders.map((folder) => keyOf(path, folder))) {
      const other = examples.get(key);
      if (!other || folders.length < other.split("/").length) examples.set(key, path);
    }
  }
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
  const nearest = (examples: Map<string, string>): string | undefined =>
    foldersOf(source).map((each) => examples.get(keyOf(source, each))).findLast(Boolean);
  const example = nearest(layoutOf(files).marked) ?? nearest(layoutOf(files).unmarked);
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
  const hasIndexTests = examples.some((path) => TEST_NAME.exec(stemOf(path))?.[2] === "index");
  const usesFolderNames = examples.some((path) => testedSubject(path) === plain(basename(dirname(path))));
  const local = stemOf(source) === "index" && (hasIndexTests || !usesFolderNames) ? "index" : subject;
  if (depth < 0) return join(folder, named(local));
  const [owner, testFolder] = [names.slice(0, depth).join("/"), names[depth] ?? ""];
  const sourceFolders = new Set(files.filter((path) => fileKind(path) === "source").map(dirname));
  // A test folder that belongs to other code shows that each part has its own.
  if (owner === folder || (testFolder === "__tests__" && owner.includes("/") && sourceFolders.has(owner)))
    return join(folder, testFolder, named(local));
  if (owner && !source.startsWith(`${owner}/`))
    return join(...folder.split("/").slice(0, depth), testFolder, named(subject));

  // `test/a/x.test.ts` for `src/a/x.ts` shows that the tests mirror the source's folders.
  const [root = "", ...below] = relative(owner, folder).split("/");
  const mirrors = examples.some((path) => {
    const inner = relative(join(owner, testFolder), dirname(path));
    return inner !== "" && !inner.startsWith("..") && sourceFolders.has(join(owner, root, inner));
  });
  return mirrors ? join(owner, testFolder, ...below, named(local)) : join(owner, testFolder, named(distinct));
}
