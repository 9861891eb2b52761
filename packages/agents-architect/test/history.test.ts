import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { ask } from "@joan-agents/agents-architect";
import { openCodebase } from "@joan-agents/codebase";
import { scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { finish, repository, round, step, told } from "./support/loop.js";

const token = `ghp_${"aB3x".repeat(9)}`;
const key = (last: string) =>
  `-----BEGIN PRIVATE KEY-----\n${`MIIE${"v9Qx".repeat(15)}\n`.repeat(9)}${last}\n-----END PRIVATE KEY-----\n`;

async function revertedWork() {
  const repo = await repository({ "src/cert.ts": key("v9QxOld") });
  const git = (...args: string[]) =>
    execFileSync(
      "git",
      ["-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", ...args],
      {
        cwd: repo.path("."),
        encoding: "utf8",
      },
    ).trim();
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start");
  writeFileSync(repo.path("src/invoice.ts"), `${repo.read("src/invoice.ts")}const cachedTotals = [];\n`);
  writeFileSync(repo.path("src/cert.ts"), key("v9QxNew"));
  git("commit", "-qam", `Cache invoice totals with ${token}`);
  git("revert", "--no-edit", "HEAD");
  return { ...repo, id: git("rev-parse", "HEAD") };
}

test("the model is told of a reverted change, can look into it, and sees no secret", async () => {
  const { codebase, id } = await revertedWork();
  const model = scripted([
    round(
      step("a", "git_log", { path: "src/invoice.ts" }),
      step("b", "git_search", { text: "cachedTotals", path: null }),
      step("c", "git_show", { commit: id.slice(0, 10), path: null }),
    ),
    finish("Done."),
  ]);
  const { steps } = await ask("Cache the invoice total", { codebase, model });
  expect(told(model.calls[0])).toMatch(/Newest commits of src\/invoice.ts:\n\w{10} [\d-]{10} Revert "Cache/);
  expect(steps.map(({ observation }) => observation)).toEqual([
    expect.stringMatching(/Revert.*\n.*Cache.*\n.*Start/),
    expect.stringMatching(/holds it:\nNone.*removed it:\n.*Revert/s),
    expect.stringMatching(/This reverts commit.*\n-const cachedTotals/s),
  ]);
  expect(JSON.stringify(model.calls)).not.toMatch(/aB3x|v9Qx/);
});

test("with the history off, the model gets no commit and no tool for them", async () => {
  const { path } = await revertedWork();
  const codebase = await openCodebase({ root: path("."), cacheDirectory: false, history: false });
  const model = scripted([finish("Done.")]);
  await ask("Cache the invoice total", { codebase, model });
  expect(JSON.stringify(model.calls)).not.toMatch(/Revert|git_log|changed by commit/);
});

test("the first message has the source folders and the matching definition, not icons and imports", async () => {
  const icons = Array.from({ length: 50 }, (_, at) => [`favicon-${at}.png`, ""]);
  const long = `${'import "x";\n'.repeat(100)}function other() {}\n\n/** In cents. */\nfunction roundTax() {\n  return 7;\n}\n`;
  const model = scripted([finish("Done.")]);
  await ask("roundTax is wrong", {
    ...(await repository({ ...Object.fromEntries(icons), "src/tax.ts": long })),
    model,
  });
  expect(told(model.calls[0])).toMatch(
    /Source:\nsrc\/auth.ts.*lines 103-106 of 106, roundTax">\n103\t\/\*\* In cents/s,
  );
  expect(told(model.calls[0])).not.toMatch(/favicon|import "x"/);
});
