import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { emptyFolder } from "./support/folder.js";
import { PAGES } from "./support/markdown.js";
import { stepsOf, TUTORIALS } from "./support/page.js";
import { read, tarballOf } from "./support/repository.js";

describe.each(TUTORIALS)("$page", ({ page }) => {
  const folder = emptyFolder();

  test("works when it is followed in an empty folder, and prints what it shows", async () => {
    const settings = `export TARBALLS='${dirname(tarballOf("core"))}' npm_config_prefer_offline=true npm_config_audit=false`;
    for (const step of stepsOf(page)) {
      if ("file" in step) folder.write(step.file, step.content);
      // The tarballs have been packed already.
      else if (!step.commands.includes("npm run pack")) {
        const printed = await folder.run("bash", "-ec", `${settings}\n${step.commands}`);
        if (step.output) expect(printed).toContain(step.output);
      }
    }
  });
});

test("each command that installs tarballs names every package of ours that they need", () => {
  const needs = (name: string): string[] => {
    const { dependencies } = JSON.parse(
      read(["cli", "server"].includes(name) ? "apps" : "packages", name, "package.json"),
    );
    return Object.keys(dependencies).flatMap((other) => /^@joan-agents\/(.+)/.exec(other)?.[1] ?? []);
  };
  const commands = PAGES.flatMap((page) =>
    [...read(page).matchAll(/npm install .*joan-agents-\{?([a-z,-]+)\}?\.tgz/g)].map(([, list = ""]) => ({
      page,
      names: list.split(","),
    })),
  );
  expect(commands).not.toEqual([]);
  const omitted = commands.flatMap(({ page, names }) =>
    names.flatMap(needs).flatMap((needed) => (names.includes(needed) ? [] : `${page}: ${needed}`)),
  );
  expect(omitted).toEqual([]);
});
