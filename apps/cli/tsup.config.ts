import { defineConfig } from "tsup";
import { thirdPartyLicences } from "../../tooling/licences.js";
import { reviewPage, reviewPageSources } from "../../tooling/review-page.js";

// One bundle, built from the packages' sources. Only the two native dependencies stay outside it.
export default defineConfig({
  entry: { index: "src/index.ts" },
  format: "esm",
  target: "node20",
  clean: true,
  splitting: true,
  // Some CommonJS dependencies read `__filename`.
  shims: true,
  // Parsing is most of a command's start-up time. Names are kept, so that stack traces can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  esbuildPlugins: [
    reviewPage(),
    thirdPartyLicences(reviewPageSources),
    {
      name: "leave-out-unused",
      setup(build) {
        // The translations of zod's messages are half of its size.
        build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
          contents: 'export { default as en } from "./en.js";',
        }));
      },
    },
  ],
  loader: { ".md": "text" },
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
