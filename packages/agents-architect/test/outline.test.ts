import { expect, test } from "vitest";
import { briefFor, filesOf, outliner, SHOP, said, textsOf } from "./outline-support.js";

test("names the files and why, and turns each criterion into work on its file", async () => {
  const { plan } = await outliner(SHOP);
  const criteria = ["`totalDue` includes the late fee", "`sendReminder` mentions the late fee"];
  const result = await plan({
    ...briefFor("Charge a late fee on an invoice", criteria),
    assumptions: ["It is 2%"],
  });

  expect(result.overview).toContain("This is an outline, made without a model");
  expect(result.analysis).toMatch(/- `src\/invoice.ts`: defines .*`totalDue`/);
  expect(result.analysis).toContain("`CONTRIBUTING.md`");
  expect(result.notes).toContain("It is 2%.");
  expect(result.subtasks.map(({ id, covers, dependsOn }) => [id, ...covers, ...dependsOn].join(" "))).toEqual(
    ["DEV-1 AC-1", "DEV-2 AC-2", "TEST-1 AC-1 DEV-1", "TEST-2 AC-2 DEV-2"],
  );
  expect(filesOf(result, "DEV")).toEqual(["change src/invoice.ts", "change src/mailer.ts"]);
  expect(filesOf(result, "TEST")).toEqual(["change test/invoice.test.ts", "create test/mailer.test.ts"]);
});

test("sub-tasks quote their criterion, and say where to start", async () => {
  const { plan } = await outliner(SHOP);
  const result = await plan(briefFor("totalDue is wrong", ["`totalDue` takes the discount off once"]));
  expect(textsOf(result)).toEqual([
    "DEV-1: Implement “`totalDue` takes the discount off once”. Start at `Invoice.totalDue`.",
    "TEST-1: Add tests for “`totalDue` takes the discount off once”.",
  ]);
});

test("a task whose criterion only points at its description is one change, under its title", async () => {
  const { plan } = await outliner(SHOP);
  const result = await plan(briefFor("Delay the reminder", ["The change is made as the task describes."]));
  expect(textsOf(result)).toEqual([
    "DEV-1: Implement “Delay the reminder”.",
    "TEST-1: Add tests for “Delay the reminder”.",
  ]);
  expect(result.subtasks.map(({ covers }) => covers)).toEqual([["AC-1"], ["AC-1"]]);
});

test("says where to start only when the goal names it, and that a new test file is a guess", async () => {
  const { plan } = await outliner(SHOP);
  const result = await plan(briefFor("Mail goes out twice", [], "It may be in `sendReminder`."));
  expect(filesOf(result, "DEV")).toEqual(["change src/mailer.ts"]);
  expect(textsOf(result).join()).not.toContain("Start at");
  expect(result.analysis).toContain("`test/mailer.test.ts` is a guess");
});

test("admits to a guess, and to having found nothing", async () => {
  const { plan } = await outliner(SHOP);
  const weak = await plan(briefFor("Keep the address private"));
  expect(weak.overview).toContain("only by its wording");
  expect(filesOf(weak, "")).toEqual([]);
  const nothing = await plan(briefFor("Water the geraniums"));
  expect(nothing.overview).toContain("Nothing in the repository matches");
  expect(filesOf(nothing, "")).toEqual([]);
});

test.each(["Bump vitest to v4", "Fix typo in README"])("%s needs no test", async (title) => {
  const result = await (await outliner(SHOP)).plan(
    briefFor(title, ["The change is made as the task describes."]),
  );
  expect(textsOf(result)).toEqual([`DEV-1: ${title}.`]);
});

test("creates a file that the task asks for", async () => {
  const { plan } = await outliner(SHOP);
  const result = await plan(
    briefFor("Round prices", [], "Create `src/rounding.ts` for it, not a new .git/x.ts."),
  );
  expect(filesOf(result, "")).toEqual(["create src/rounding.ts", "create test/rounding.test.ts"]);
});

test.each([0, 1, 30, 60])("%i criteria give a sound plan, also in an empty repository", async (count) => {
  const criteria = Array.from(
    { length: count },
    (_, index) => `${index % 7 ? "Rule" : "Tests for"} ${index} ${"`invoice` ".repeat(200)}`,
  );
  for (const files of [SHOP, {}]) {
    const result = await (await outliner(files)).plan(briefFor("导出发票 ".repeat(300), criteria));
    expect(result.subtasks.length).toBeLessThanOrEqual(40);
  }
});

const subject = (path: string) => ({ [path]: "ledger" });

test.each([
  [{ ...subject("app/ledger.py"), "tests/unit/test_ledger.py": "" }, "change tests/unit/test_ledger.py"],
  [{ ...subject("app/ledger.py"), "tests/ledger/tests.py": "" }, "change tests/ledger/tests.py"],
  [{ ...subject("app/ledger/__init__.py"), "tests/test_other.py": "" }, "create tests/test_ledger.py"],
  [
    { ...subject("app/a/util.py"), "app/b/util.py": "", "app/b/tests/test_util.py": "" },
    "create app/a/tests/test_util.py",
  ],
  [{ ...subject("a/base.py"), "b/base.py": "" }, "create tests/test_a_base.py"],
  [subject("ledger.py"), "create tests/test_ledger.py"],
  [{ ...subject("src/a/ledger.ts"), "src/b/other.spec.ts": "" }, "create src/a/ledger.spec.ts"],
  [
    { ...subject("src/a/Ledger.tsx"), "src/b/__tests__/B.test.ts": "" },
    "create src/a/__tests__/Ledger.test.tsx",
  ],
  [
    { ...subject("packages/a/src/ledger.ts"), "packages/b/test/b.test.ts": "" },
    "create packages/a/test/ledger.test.ts",
  ],
  [
    {
      ...subject("packages/a/src/index.ts"),
      "packages/b/src/index.ts": "",
      "packages/b/test/index.test.ts": "",
    },
    "create packages/a/test/index.test.ts",
  ],
  [
    { ...subject("src/ledger/index.ts"), "src/b/index.ts": "", "src/b/index.test.ts": "" },
    "create src/ledger/index.test.ts",
  ],
  [
    { ...subject("src/ledger/index.ts"), "src/b/index.ts": "", "src/b/b.test.ts": "" },
    "create src/ledger/ledger.test.ts",
  ],
  [{ ...subject("src/ledger/index.ts"), "src/ledger/index.test.ts": "" }, "change src/ledger/index.test.ts"],
  [
    { ...subject("src/x/ledger/index.ts"), "src/b/index.ts": "", "src/b/__tests__/index.test.ts": "" },
    "create src/x/ledger/__tests__/index.test.ts",
  ],
  [
    { ...subject("src/ledger/index.ts"), "src/b/index.ts": "", "test/b/index.test.ts": "" },
    "create test/ledger/index.test.ts",
  ],
  [{ ...subject("lib/ledger.js"), "test/router.js": "" }, "create test/ledger.js"],
  [subject("books/ledger.go"), "create books/ledger_test.go"],
  [subject("src/main/java/shop/Ledger.java"), "create src/test/java/shop/LedgerTest.java"],
  [{ "src/ledger.rs": "ledger\n#[cfg(test)]\nmod tests {}", "tests/cli.rs": "" }, "change src/ledger.rs"],
  [{ ...subject("src/ledger.rs"), "tests/cli.rs": "" }, "create tests/ledger.rs"],
])("places tests by the repository's convention: %j", async (files, expected) => {
  const brief = briefFor("Speed up the ledger", [], `It is in ${Object.keys(files)[0]}.`);
  expect(filesOf(await (await outliner(files)).plan(brief), "TEST")).toEqual([expected]);
});

const scripts = '{ "scripts": { "test": "vitest" } }';

test.each([
  ["ledger.ts", { "package.json": scripts }, "`npm test` (from"],
  ["web/ledger.ts", { "web/package.json": scripts, "pnpm-lock.yaml": "" }, "`pnpm test` in `web`"],
  ["ledger.ts", { "package.json": "{ broken", Makefile: "all:\ntest: all" }, "`make test`"],
  ["ledger.py", { "package.json": scripts, "pyproject.toml": "[tool.pytest.ini_options]" }, "`pytest`"],
  ["ledger.py", { "tox.ini": "[testenv]" }, "`tox`"],
  ["ledger.py", { "manage.py": "" }, "`python manage.py test`"],
  ["django/ledger.py", { "tests/runtests.py": "", "tox.ini": "[tox]" }, "`python tests/runtests.py`"],
  ["ledger.go", { "go.mod": "" }, "`go test ./...`"],
  ["src/ledger.rs", { "Cargo.toml": "" }, "`cargo test`"],
  ["Ledger.java", { "pom.xml": "" }, "`mvn test`"],
  ["Ledger.java", { "build.gradle": "", gradlew: "" }, "`./gradlew test`"],
  ["ledger.ts", { "package.json": '{ "scripts": { "test": "echo no test specified" } }' }, "no test command"],
])("finds how to test %s from %j", async (source, files, expected) => {
  const { plan } = await outliner({ ...subject(source), ...files });
  expect((await plan(briefFor("Speed up the ledger"))).notes).toContain(expected);
});

test("a table of data is listed only for a task that names it", async () => {
  const { plan } = await outliner({ ...SHOP, "backlog.csv": "title\nAdd coupons\n" });
  expect((await plan(briefFor("Add coupons"))).analysis).not.toContain("backlog.csv");
  expect((await plan(briefFor("Add coupons to backlog.csv"))).analysis).toContain("backlog.csv");
});

test("a sub-task names the answer that fills in its criterion", async () => {
  const { plan } = await outliner(SHOP);
  const questions = [{ number: 2, text: "Placeholder: “The fee is TBD” is not filled in." }];
  const thread = [{ kind: "questions", author: "agent", trusted: true, text: "", questions }, said("2: 5%")];
  const result = await plan({ ...briefFor("Late fees", ["The fee is TBD", "Drafts have none"]), thread });
  expect(textsOf(result).slice(0, 2)).toEqual([
    "DEV-1: Implement “The fee is TBD”. See the answer to question 2.",
    "DEV-2: Implement “Drafts have none”.",
  ]);
});
