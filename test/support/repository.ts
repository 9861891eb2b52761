import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const read = (...path: string[]) => readFileSync(join(ROOT, ...path), "utf8");

interface Package {
  name: string;
  tarball: string;
  exports?: Record<string, string | { types: string }>;
}

/** Every published package. */
export const PACKAGES: Package[] = ["apps", "packages"]
  .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => `${group}/${name}`))
  .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
  .map((folder) => {
    const { name, exports } = JSON.parse(read(folder, "package.json"));
    const tarball = join(ROOT, "tarballs", `${name.slice(1).replace("/", "-")}.tgz`);
    return { name, tarball, exports };
  });

export const LIBRARIES = PACKAGES.filter(({ exports }) => exports);

/** The name of each module that can be imported. */
export const ENTRY_POINTS = LIBRARIES.flatMap(({ name, exports = {} }) =>
  Object.entries(exports).flatMap(([subpath, target]) =>
    typeof target === "string" ? [] : name + subpath.slice(1),
  ),
);

export function tarballOf(shortName: string): string {
  const found = PACKAGES.find(({ name }) => name === `@joan-agents/${shortName}`);
  if (!found) throw new Error(`There is no package ${shortName}.`);
  return found.tarball;
}

/** The files that are committed, or would be by `git add`. */
export const FILES = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
  cwd: ROOT,
  encoding: "utf8",
})
  .split("\0")
  .filter((file) => file !== "" && existsSync(join(ROOT, file)));
