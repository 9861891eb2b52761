import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile, type OutputFile, type Plugin } from "esbuild";
import { bundledFiles } from "./licences.js";

/** The module through which the server gets the review page. Its types are in `apps/server/src`. */
export const REVIEW_PAGE = "virtual:review-page";

const PAGE_FOLDER = fileURLToPath(new URL("../apps/server/page", import.meta.url));

function bundlePage(): Promise<{ outputFiles: OutputFile[]; metafile: Metafile }> {
  return build({
    absWorkingDir: PAGE_FOLDER,
    entryPoints: [
      { in: "index.html", out: "index" },
      { in: "icon.svg", out: "icon" },
      { in: "main.tsx", out: "page" },
      { in: "styles/index.css", out: "page" },
    ],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist",
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome120", "firefox121", "safari17"],
  });
}

/** The source files of the page, its dependencies' included. */
export async function reviewPageSources(): Promise<string[]> {
  return bundledFiles((await bundlePage()).metafile, PAGE_FOLDER);
}

/** Bundles `apps/server/page` for the browser, and returns the source of a module that holds its files. */
export async function reviewPageModule(): Promise<string> {
  const { outputFiles } = await bundlePage();
  const files = outputFiles.map(({ path, text }) => [basename(path), text]);
  return `export default ${JSON.stringify(Object.fromEntries(files))};`;
}

/** Puts the review page into a tsup build, so that it ships inside the JavaScript. */
export function reviewPage(): Plugin {
  return {
    name: "review-page",
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${REVIEW_PAGE}$`) }, () => ({
        path: "files",
        namespace: "review-page",
      }));
      bundler.onLoad({ filter: /^files$/, namespace: "review-page" }, async () => ({
        contents: await reviewPageModule(),
      }));
    },
  };
}
