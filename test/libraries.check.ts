import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { typescriptProject } from "./support/folder.js";
import { PAGES, typescriptBlocks } from "./support/markdown.js";
import { ENTRY_POINTS, LIBRARIES, read, tarballOf } from "./support/repository.js";

const NO_ERRORS = { status: 0, stdout: "", stderr: "" };

describe("core alone", () => {
  const project = typescriptProject();
  beforeAll(() => project.setUp([tarballOf("core")]));

  test("compiles and runs a program that has its own board and agent", async () => {
    expect(readdirSync(join(project.path, "node_modules/@joan-agents"))).toEqual(["core"]);
    project.write("src/main.ts", read("test/fixtures/own-program.ts"));
    project.write("src/own-board.ts", read("test/fixtures/own-board.ts"));
    expect(await project.compile()).toEqual(NO_ERRORS);
    expect(JSON.parse(await project.run("node", "out/main.js"))).toEqual({
      ready: 1,
      tags: ["Ready"],
      column: "Analyse",
    });
  });
});

describe("all libraries", () => {
  const project = typescriptProject();
  const readme = typescriptBlocks("README.md");
  let compiled: unknown;

  beforeAll(async () => {
    await project.setUp(LIBRARIES.map(({ tarball }) => tarball));
    project.write("src/entry-points.ts", ENTRY_POINTS.map((name) => `await import("${name}");\n`).join(""));
    for (const page of PAGES) {
      for (const [index, code] of typescriptBlocks(page).entries())
        project.write(`src/${page}.${index}.ts`, code);
    }
    compiled = await project.compile();
  });

  test("every entry point and every ts block of the docs type-checks", () => {
    expect(compiled).toEqual(NO_ERRORS);
  });

  test("every entry point loads, and prints nothing", async () => {
    expect(await project.run("node", "out/entry-points.js")).toBe("");
  });

  test("the README's example runs with no key", async () => {
    expect(readme).not.toEqual([]);
    for (const index of readme.keys()) {
      expect(await project.run("node", `out/README.md.${index}.js`)).not.toBe("");
    }
  });
});
