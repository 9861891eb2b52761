import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Metafile, Plugin } from "esbuild";

/** The files that left code in a bundle, as absolute paths. */
export function bundledFiles(metafile: Metafile, workingDirectory: string): string[] {
  return Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => resolve(workingDirectory, path));
}

function packageFolder(file: string): string[] {
  const folder = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file);
  return folder ? [folder[0]] : [];
}

function notice(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map(read);
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const body = texts.join("\n\n") || "The package names this licence and includes no text of it.";
  return `${name} ${version} (${license ?? "see below"})\n\n${body}\n`;
}

/** Writes the licence of each bundled package to `dist`. `nested` lists the files of a bundle inside this one. */
export function thirdPartyLicences(nested: () => Promise<string[]>): Plugin {
  return {
    name: "third-party-licences",
    setup(bundler) {
      bundler.initialOptions.metafile = true;
      bundler.onEnd(async ({ metafile }) => {
        if (!metafile) return;
        const files = [...bundledFiles(metafile, process.cwd()), ...(await nested())];
        const notices = [...new Set(files.flatMap(packageFolder))].map(notice).sort();
        const text = ["This package bundles the following software.\n", ...notices].join(
          `\n${"-".repeat(80)}\n`,
        );
        mkdirSync("dist", { recursive: true });
        writeFileSync("dist/THIRD-PARTY-LICENSES.txt", text);
      });
    },
  };
}
