import { execFileSync } from "node:child_process";
import { findPlanFaults, listedCriteria, type Subtask } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { fakeRepository, planFor, team } from "./support/team.js";

const subtask = (id: string, more: Partial<Subtask> = {}): Subtask => ({
  id,
  text: "Work",
  dependsOn: [],
  files: [],
  covers: [],
  ...more,
});
const faultsOf = (subtasks: Subtask[], criteria = [] as { id: string; text: string }[]) =>
  findPlanFaults({ ...planFor({ criteria }), subtasks }, criteria, fakeRepository().repository);
const change = (path: string) => ({ path, action: "change" as const });
const create = (path: string) => ({ path, action: "create" as const });

describe("the checks of a plan", () => {
  it("name a cycle, a missing dependency and a repeated id at once", async () => {
    expect(
      await faultsOf([
        subtask("DEV-1", { dependsOn: ["DEV-2"] }),
        subtask("DEV-2", { dependsOn: ["DEV-1"] }),
        subtask("TEST-1", { dependsOn: ["DEV-9"] }),
        subtask("TEST-1"),
      ]),
    ).toEqual([
      "The id TEST-1 is used more than once.",
      "TEST-1 depends on DEV-9, which does not exist.",
      "These dependencies form a cycle: DEV-1 → DEV-2 → DEV-1.",
    ]);
  });

  it("want a DEV sub-task but no TEST, and no dependency on a later phase", async () => {
    expect(await faultsOf([subtask("DES-1", { dependsOn: ["DEV-1"] }), subtask("DEV-1")])).toEqual([
      "DES-1 depends on DEV-1, which is in a later phase.",
    ]);
    expect(await faultsOf([subtask("TEST-1")])).toEqual(["The plan has no DEV sub-task."]);
  });

  it("refuse a change to a missing file and the creation of one that exists, with the nearest real path", async () => {
    const files = [change("src/auth/index.ts"), create("README.md"), create(".env")];
    expect(await faultsOf([subtask("DEV-1", { files }), subtask("TEST-1")])).toEqual([
      "DEV-1 changes `src/auth/index.ts`, which does not exist. The nearest real path is `src/auth.ts`.",
      "DEV-1 creates `README.md`, which already exists. Change `README.md` instead.",
      "DEV-1 creates `.env`, where a plan may not put a file.",
    ]);
  });

  it("allow a change to what an earlier sub-task creates, and not a later one", async () => {
    const [early, late] = [{ files: [create("./a.ts")] }, { files: [change("a.ts")] }];
    expect(await faultsOf([subtask("TEST-1", late), subtask("DEV-1", early)])).toEqual([]);
    expect(await faultsOf([subtask("TEST-1", early), subtask("DEV-1", late)])).toHaveLength(1);
  });

  it.each(["../x", "/etc/passwd", "src/../../x", "C:/x", "src\\x", "~/x"])(
    "refuse the path %s",
    async (path) => {
      const faults = await faultsOf([subtask("DEV-1", { files: [create(path)] }), subtask("TEST-1")]);
      expect(faults).toEqual([expect.stringContaining("not inside the repository")]);
    },
  );

  it("want each criterion covered, and no other", async () => {
    expect(
      await faultsOf(
        [subtask("DEV-1", { covers: ["AC-7"] }), subtask("TEST-1")],
        [{ id: "AC-1", text: "Fast" }],
      ),
    ).toEqual(["No sub-task covers AC-1: Fast", "AC-7 is covered, but is no acceptance criterion."]);
  });

  it("refuse more than 60 sub-tasks", async () => {
    const many = Array.from({ length: 61 }, (_, n) => subtask(`DEV-${n + 1}`));
    expect(await faultsOf(many)).toEqual(["The plan has 61 sub-tasks, and the limit is 60."]);
  });
});

describe("branch names", () => {
  it.each([
    [
      "Show the due date on each row of the invoice list when it is overdue",
      "show-due-date-on-each-row-of-invoice-list",
    ],
    ["As an accountant, I want to export my invoices, so that I can close the month", "export-my-invoices"],
    [
      "Request logger drops headers when the response is streamed to a slow client",
      "request-logger-drops-headers",
    ],
  ])("end where a phrase ends: %s", async (title, slug) => {
    const t = team();
    const id = t.add({ title });
    await t.run();
    expect((await t.client.show(id))?.plan?.document?.branch).toBe(`feature/${slug}`);
  });

  it("are short, stable, distinct and valid", async () => {
    const t = team();
    t.repo.branches.push("feature/taken");
    const titles = [
      "导出发票",
      "🚀",
      "fix: a..b ~x.lock",
      "word ".repeat(60),
      "Same",
      "Same",
      "Taken",
      "Größe ändern",
    ];
    const ids = titles.map((title) => t.add({ title }));
    ids.push(t.add({ title: "🚀", key: "任务一" }), t.add({ title: "🚀", key: "任务二" }));
    const branches = async () =>
      Promise.all(ids.map(async (id) => (await t.client.show(id))?.plan?.document?.branch ?? ""));

    await t.run();
    const first = await branches();
    expect(first.slice(0, 8)).toEqual([
      "feature/task-t-1",
      "feature/task-t-2",
      "feature/fix-a-b-x-lock",
      `feature/${Array(10).fill("word").join("-")}`,
      "feature/same-t-5",
      "feature/same-t-6",
      "feature/taken-t-7",
      "feature/grosse-andern",
    ]);
    expect(new Set(first).size).toBe(ids.length);
    for (const branch of first) execFileSync("git", ["check-ref-format", `refs/heads/${branch}`]);

    for (const id of ids) t.edit(id, { title: "Renamed" });
    t.editPlan("3", () => "Broken by an edit.");
    t.repo.branches.push(...first);
    expect((await t.pass()).summary.architect?.plansRevised).toBe(ids.length);
    expect(await branches()).toEqual(first);
  });
});

describe("listedCriteria", () => {
  it.each([
    "## Acceptance Criteria\n\nAll of these:\n\n- [ ] One\n- [x] Two\n\n## Notes\n- Other",
    "Some text.\n**Done when:**\n1. One\n2. Two\n\nNotes:\n- Other",
    "We need it. Acceptance criteria:\r\n* AC-1: One\r\n  * **AC2:** Two",
  ])("reads %j", (markdown) => {
    expect(listedCriteria(markdown)).toEqual(["One", "Two"]);
  });

  it("takes no other list", () => {
    expect(
      listedCriteria("These are not the criteria we want:\n- One\n\n```\nAcceptance criteria\n- Two\n```"),
    ).toEqual([]);
  });
});
