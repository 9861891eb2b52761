import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { REVIEW_PAGE, reviewPageModule } from "./tooling/review-page.js";
import base from "./tsconfig.base.json" with { type: "json" };

/** Tests import our packages from source, by the same paths as the type checker and the bundler. */
const alias = Object.entries(base.compilerOptions.paths).map(([name, [source = ""]]) => ({
  find: new RegExp(`^${name.replace("*", "([^/]+)")}$`),
  replacement: fileURLToPath(new URL(source, import.meta.url)).replace("*", "$1"),
}));

export default defineConfig({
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
    include: ["{apps,packages,examples}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // Much of the time goes to waiting for child processes, so no core is kept free.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
