import { readFileSync } from "node:fs";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { describe, expect, test } from "vitest";
import { run } from "./support/folder.js";
import { PACKAGES, ROOT, tarballOf } from "./support/repository.js";

describe.each(PACKAGES)("$name", ({ tarball }) => {
  test("passes publint, suggestions included", async () => {
    const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
    const { messages, pkg } = await publint({ pack });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test("holds a README and the licence, and no source or tests", async () => {
    const files = (await run(ROOT, "tar", "-tzf", tarball)).trim().split("\n");
    const besideTheBuild = files.filter(
      (file) => !/^package\/(dist\/|config\.schema\.json|CHANGELOG)/.test(file),
    );
    expect(besideTheBuild.sort()).toEqual(["package/LICENSE", "package/README.md", "package/package.json"]);
  });
});

test.each([
  { name: "cli", bundles: ["commander", "eventsource-parser", "preact"] },
  { name: "server", bundles: ["preact"] },
])("$name holds the licences of what it bundles", async ({ name, bundles }) => {
  const text = await run(ROOT, "tar", "-xzOf", tarballOf(name), "package/dist/THIRD-PARTY-LICENSES.txt");
  const notices = text.split(/^-{80}\n/m);
  for (const bundled of bundles) {
    expect(notices.find((notice) => notice.startsWith(`${bundled} `))).toContain("Copyright");
  }
});
