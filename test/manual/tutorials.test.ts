// These run the tutorials' code from source. The release checks follow the same pages with the packed packages.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workspace } from "../../apps/cli/test/support/cli.js";
import { stepsOf, TUTORIALS } from "../support/page.js";

describe.each(TUTORIALS)("$page", ({ page, folder }) => {
  const pathOf = (file: string) => fileURLToPath(new URL(`../../${folder}/${file}`, import.meta.url));
  const steps = stepsOf(page);

  test(`shows each file of ${folder} as it is`, () => {
    const files = readdirSync(pathOf(".")).filter((file) => file.endsWith(".js"));
    const shown = steps.filter(({ file }) => file).map(({ file, content }) => [file, content]);
    expect(Object.fromEntries(shown)).toEqual(
      Object.fromEntries(files.map((file) => [file, readFileSync(pathOf(file), "utf8")])),
    );
  });

  const programs = steps.flatMap(({ commands = "", output }) => {
    const file = /^node (\S+)\n$/.exec(commands)?.[1];
    return file ? [{ file, output }] : [];
  });

  test.each(programs)("$file prints what the page shows", async ({ file, output }) => {
    const start = process.cwd();
    process.chdir(workspace().directory);
    onTestFinished(() => process.chdir(start));
    const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
    await import(pathOf(file));
    expect(log.mock.calls.map((words) => `${words.join(" ")}\n`).join("")).toBe(output);
  });
});
