import { posix } from "node:path";
import { type Codebase, CodebaseError } from "@joan-agents/codebase";
import * as z from "zod";

/** How to run a repository's tests. */
export interface TestCommand {
  command: string;
  /** The build file that the command was taken from. */
  source: string;
  /** Where the command runs. `.` for the root. */
  folder: string;
}

interface Folder {
  /** Whether this folder holds the file. */
  has(name: string): boolean;
  /** Whether this folder or one above it does. */
  inherits(name: string): boolean;
}

interface Runner {
  file: string;
  /** The source files that it can test. Any, when absent. */
  tests?: RegExp;
  command(text: string, folder: Folder): string | false;
}

const PYTHON = /\.py[xi]?$/;
const JVM = /\.(?:java|kt|scala)$/;

const manifestSchema = z.object({
  scripts: z.object({ test: z.string().refine((script) => !script.includes("no test specified")) }),
  packageManager: z.string().optional(),
});

function packageScript(text: string, folder: Folder): string | false {
  let manifest: z.infer<typeof manifestSchema>;
  try {
    manifest = manifestSchema.parse(JSON.parse(text));
  } catch {
    return false;
  }
  const uses = (manager: string, ...files: string[]): boolean =>
    manifest.packageManager?.startsWith(`${manager}@`) ?? files.some(folder.inherits);
  if (uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml")) return "pnpm test";
  if (uses("yarn", "yarn.lock")) return "yarn test";
  return uses("bun", "bun.lock", "bun.lockb") ? "bun run test" : "npm test";
}

function pytest(_: string, { inherits }: Folder): string {
  return `${inherits("uv.lock") ? "uv run " : inherits("poetry.lock") ? "poetry run " : ""}pytest`;
}

const pytestIfNamed: Runner["command"] = (text, folder) => /\bpytest\b/.test(text) && pytest(text, folder);
const gradle: Runner["command"] = (_, { has }) => (has("gradlew") ? "./gradlew test" : "gradle test");

/** In order of preference within a folder. */
const RUNNERS: Runner[] = [
  { file: "package.json", tests: /\.(?:[cm]?[jt]sx?|vue|svelte)$/, command: packageScript },
  { file: "tests/runtests.py", tests: PYTHON, command: () => "python tests/runtests.py" },
  { file: "pytest.ini", tests: PYTHON, command: pytest },
  { file: "pyproject.toml", tests: PYTHON, command: pytestIfNamed },
  { file: "setup.cfg", tests: PYTHON, command: pytestIfNamed },
  {
    file: "tox.ini",
    tests: PYTHON,
    command: (text, at) => (/^\[(?:tox|testenv)/m.test(text) ? "tox" : pytestIfNamed(text, at)),
  },
  { file: "conftest.py", tests: PYTHON, command: pytest },
  { file: "tests/conftest.py", tests: PYTHON, command: pytest },
  { file: "manage.py", tests: PYTHON, command: () => "python manage.py test" },
  { file: "requirements-dev.txt", tests: PYTHON, command: pytestIfNamed },
  { file: "requirements.txt", tests: PYTHON, command: pytestIfNamed },
  { file: "go.mod", tests: /\.go$/, command: () => "go test ./..." },
  { file: "Cargo.toml", tests: /\.rs$/, command: () => "cargo test" },
  { file: "pom.xml", tests: JVM, command: (_, { has }) => (has("mvnw") ? "./mvnw test" : "mvn test") },
  { file: "build.gradle", tests: JVM, command: gradle },
  { file: "build.gradle.kts", tests: JVM, command: gradle },
  {
    file: "Makefile",
    command: (text) => (/^test ?:/m.test(text) ? "make test" : /^check ?:/m.test(text) && "make check"),
  },
];

/** Looks from the folder of `near` up to the root: first for a runner of its language, then for any. */
export async function findTestCommand(
  codebase: Codebase,
  files: ReadonlySet<string>,
  near = "",
): Promise<TestCommand | undefined> {
  const folders: string[] = [];
  for (let path = near; path !== "."; folders.push(path)) path = posix.dirname(path);

  for (const runners of [RUNNERS.filter(({ tests }) => tests?.test(near)), RUNNERS]) {
    for (const [depth, folder] of folders.entries()) {
      const has = (name: string): boolean => files.has(posix.join(folder, name));
      const inherits = (name: string): boolean =>
        folders.slice(depth).some((each) => files.has(posix.join(each, name)));
      for (const runner of runners.filter(({ file }) => has(file))) {
        const source = posix.join(folder, runner.file);
        const command = runner.command(await textOf(codebase, source), { has, inherits });
        if (command) return { command, source, folder };
      }
    }
  }
  return undefined;
}

/** Empty for a file that cannot be read. */
export async function textOf(codebase: Codebase, path: string): Promise<string> {
  try {
    return (await codebase.read(path, { maxCharacters: 500_000 })).text;
  } catch (error) {
    if (error instanceof CodebaseError) return "";
    throw error;
  }
}
