import { defineConfig } from "tsup";
import { reviewPage } from "../../tooling/review-page.js";

// One bundle, built from the packages' sources. Only the two native dependencies stay outside it.
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  splitting: true,
  loader: { ".md": "text" },
  esbuildPlugins: [reviewPage()],
  // Some bundled CommonJS code calls `require`.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
