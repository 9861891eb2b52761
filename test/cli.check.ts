import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { emptyFolder } from "./support/folder.js";
import { ROOT, tarballOf } from "./support/repository.js";

const LIMIT_MIB = 60;

describe.each([
  { source: "its tarball", name: "@joan-agents/cli", args: [tarballOf("cli")] },
  // npm clones, so this one sees the last commit and not the working tree.
  { source: "a git URL", name: "joan-agents", args: ["--install-links", `git+${pathToFileURL(ROOT)}`] },
])("the CLI, installed from $source", ({ name, args }) => {
  const prefix = emptyFolder();
  const elsewhere = emptyFolder();
  const cli = (...words: string[]) => elsewhere.run(join(prefix.path, "bin/joan-agents"), ...words);

  beforeAll(() => prefix.install("--global", "--prefix", prefix.path, ...args));

  test("runs the demo, which takes a task as far as the hand-over", async () => {
    const { tasks } = JSON.parse(await cli("demo", "--json"));
    expect(tasks).toContainEqual(expect.objectContaining({ column: "Development" }));
    expect(await cli("demo")).toContain("Development");
  });

  test(`takes less than ${LIMIT_MIB} MiB with its dependencies`, async ({ annotate }) => {
    const mebibytes = Number.parseInt(await prefix.run("du", "-sk", "."), 10) / 1024;
    await annotate(`${mebibytes.toFixed(1)} MiB`);
    expect(mebibytes).toBeLessThan(LIMIT_MIB);
  });

  test(`is removed by npm uninstall ${name}`, async () => {
    await prefix.run("npm", "uninstall", "--global", "--prefix", prefix.path, name);
    expect(existsSync(join(prefix.path, "bin/joan-agents"))).toBe(false);
  });
});
