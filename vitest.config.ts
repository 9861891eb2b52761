import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { REVIEW_PAGE, reviewPageModule } from "./tooling/review-page.js";
import base from "./tsconfig.base.json" with { type: "json" };

/** Tests import our packages from source, by the same paths as the type checker and the bundler. */
const alias = Object.entries(base.compilerOptions.paths).map(([name, [source = ""]]) => ({
  find: new RegExp(`^${name.replace("*", "([^/]+)")}$`),
  replacement: fileURLToPath(new URL(source, import.meta.url)).replace("*", "$1"),
}));

// `npm test` runs the files named `*.test.ts`. `npm run test:e2e` adds `--mode e2e`, which runs `*.e2e.ts`.
export default defineConfig(({ mode }) => ({
  resolve: { alias },
  plugins: [
    {
      name: "markdown-as-text",
      transform: (text: string, id: string) =>
        id.endsWith(".md") ? `export default ${JSON.stringify(text)};` : undefined,
    },
    {
      name: "review-page",
      resolveId: (id: string) => (id === REVIEW_PAGE ? id : undefined),
      load: (id: string) => (id === REVIEW_PAGE ? reviewPageModule() : undefined),
    },
  ],
  test: {
    // The release checks have a config of their own, in `test/`.
    include: ["{apps,packages,examples}/*/test/**", "test/manual"].map(
      (folder) => `${folder}/*.${mode === "e2e" ? "e2e" : "test"}.ts`,
    ),
    globalSetup: "tooling/test-environment.ts",
    // Loading the packages again for each file would take longer than the tests. So a test must undo what it
    // changes in the process. Vitest does that for spies and stubbed variables.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    maxWorkers: "100%",
    // The tests start git thousands of times, and starting a process takes longer the more memory its parent holds.
    execArgv: mode === "e2e" ? [] : ["--max-old-space-size=1024"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
