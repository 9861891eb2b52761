import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attempt, emptyFolder } from "./support/folder.js";
import { FILES, ROOT, read } from "./support/repository.js";

/** For each rule of `.dependency-cruiser.cjs`, a file and an import that breaks it. */
const OFFENCES = {
  "no-cycles": ["packages/core/src/clock.ts", "./index.js"],
  "packages-import-no-app": ["packages/queue-bullmq/src/index.ts", "@joan-agents/server"],
  "core-and-plug-ins-import-only-core": ["packages/board-memory/src/index.ts", "@joan-agents/board-github"],
  "agents-import-no-board-or-agent": ["packages/agents-ba/src/index.ts", "@joan-agents/agents-architect"],
  "agents-import-no-provider": ["packages/agents-architect/src/index.ts", "@joan-agents/llm/openai"],
  "core-and-agents-import-no-vendor-sdk": ["packages/core/src/errors.ts", "@linear/sdk"],
  "jira-and-the-importer-import-only-core-and-adf": [
    "packages/import/src/index.ts",
    "@joan-agents/board-jira",
  ],
  "the-server-is-handed-its-board-and-agents": ["apps/server/src/index.ts", "@joan-agents/board-sqlite"],
} as const;

const copy = emptyFolder();

test("each rule of the import check fails on an import that breaks it", async () => {
  for (const file of FILES.filter((name) => /\/src\/|^tsconfig|^\.dependency-cruiser/.test(name))) {
    copy.write(file, read(file));
  }
  symlinkSync(join(ROOT, "node_modules"), join(copy.path, "node_modules"));
  for (const [file, target] of Object.values(OFFENCES)) {
    appendFileSync(join(copy.path, file), `import "${target}";\n`);
  }

  const { status, stdout } = await attempt(copy.path, "node_modules/.bin/depcruise", "apps", "packages");

  expect(status).not.toBe(0);
  for (const [rule, [file]] of Object.entries(OFFENCES)) {
    expect(stdout).toContain(`error ${rule}: ${rule === "no-cycles" ? "" : file}`);
  }
});
