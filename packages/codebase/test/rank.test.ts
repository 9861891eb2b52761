import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Codebase, fileKind, openCodebase, scoreLocalisation } from "@joan-agents/codebase";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, open, write } from "./tree.js";

const paths = async (codebase: Codebase, title: string, description?: string) =>
  (await codebase.rank({ title, description })).map(({ path }) => path);

const LANGUAGES = {
  py: {
    file: "class Cart:\n    def add(self):\n        pass\n\n    async def apply_coupon(self, code):\n        pass\n",
    name: "Cart.apply_coupon",
    trace: 'File "/srv/app/shop/outer.py", line 3, in run\nFile "/srv/app/shop/inner.py", line 9, in run',
  },
  ts: {
    file: "export class Cart {\n  add() {\n    if (x) {\n    }\n  }\n  async applyCoupon(\n    code: string,\n  ): Promise<void> {\n  }\n}\n",
    name: "Cart.applyCoupon",
    trace: "at run (C:\\app\\shop\\inner.ts:9:3)\nat run (C:\\app\\shop\\outer.ts:3:1)",
  },
  go: {
    file: "package shop\n\ntype Cart struct {\n}\n\nfunc (c *Cart) ApplyCoupon(code string) error {\n}\n",
    name: "ApplyCoupon",
    trace: "\t/go/src/shop/inner.go:9 +0x1d\n\t/go/src/shop/outer.go:3 +0x2a",
  },
  java: {
    file: "public final class Cart {\n    public Map<String, Long> applyCoupon(String code) throws IOException {\n        return total(code);\n    }\n}\n",
    name: "Cart.applyCoupon",
    trace: "at shop.inner.run(inner.java:9)\nat shop.outer.run(outer.java:3)",
  },
  rs: {
    file: "pub struct Cart;\n\nimpl<T> Priced for Cart {\n    pub(crate) async fn apply_coupon(&self, code: &str) {}\n}\n",
    name: "Cart.apply_coupon",
    trace: "at ./shop/inner.rs:9:5\nat ./shop/outer.rs:3:5",
  },
};

describe.each(Object.entries(LANGUAGES))("in .%s files", (extension, { file, name, trace }) => {
  test.each(["\n", "\r\n"])("the file that defines a name beats one that uses it (%j)", async (lineEnd) => {
    const short = name.split(".").at(-1);
    const codebase = await open({
      [`shop/a.${extension}`]: `cart.${short}(code);\n    cart.${short}(other);\n`,
      [`shop/b.${extension}`]: file.replaceAll("\n", lineEnd),
    });
    const [best, next] = await codebase.rank({ title: `${short} accepts an expired code` });
    expect(best).toMatchObject({ path: `shop/b.${extension}`, named: true, symbols: [name] });
    expect(best?.reasons).toContain(`defines \`${short}\``);
    expect(next).toMatchObject({ named: false, symbols: [] });
  });

  test("the innermost frame of a stack trace leads", async () => {
    const names = ["inner", "outer", "aside"].map((stem) => `shop/${stem}.${extension}`);
    const codebase = await open(Object.fromEntries(names.map((path) => [path, "run"])));
    expect(await paths(codebase, "It crashes", trace)).toEqual(names);
    const swapped = trace.replace(/inner|outer/g, (word) => (word === "inner" ? "outer" : "inner"));
    expect((await paths(codebase, "It crashes", swapped))[0]).toBe(names[1]);
  });
});

test("a quoted message, a path and a module each single a file out", async () => {
  const codebase = await open({
    "a/util.py": "stock left in the basket is none",
    "b/util.py": 'raise ValueError(f"none left in stock for {basket}")',
  });
  const [quoted] = await codebase.rank({
    title: "Checkout",
    description: "ValueError: none left in stock for 7",
  });
  expect(quoted).toMatchObject({ path: "b/util.py", named: true });
  expect(quoted?.reasons[0]).toBe('holds the quoted text "none left in stock"');
  expect((await paths(codebase, "See https://example.com/shop/blob/main/b/util.py#L1"))[0]).toBe("b/util.py");
  expect((await paths(codebase, "from b.util import x"))[0]).toBe("b/util.py");
});

test("a file at the root is meant when its name is given alone", async () => {
  const codebase = await open({
    "README.md": "shop",
    "a/README.md": "a much longer text, on shops and on carts",
    "a/package.json": "node",
    "package.json": "node",
  });
  expect((await paths(codebase, "Typo in the README"))[0]).toBe("README.md");
  expect((await paths(codebase, "Raise node in package.json"))[0]).toBe("package.json");
});

test("code leads its tests and docs, unless the task is about those", async () => {
  const text = "refund the order";
  const codebase = await open({
    "README.md": text,
    "a.test.ts": text,
    "b.ts": text,
    "vendor/refund.ts": text,
  });
  expect((await paths(codebase, "Refunds are slow"))[0]).toBe("b.ts");
  expect((await paths(codebase, "Explain refunds in the README"))[0]).toBe("README.md");
  expect((await paths(codebase, "Flaky refund test"))[0]).toBe("a.test.ts");
});

test.each([
  ["parseHTTPResponse()", "http responses"],
  ["MAX_RETRY_COUNT", "maxRetryCount"],
  ["def export(): pass", "Exporting"],
  ["// 导出发票为表格", "发票"],
  ["“счёт” größe", "größe счёт"],
  [Buffer.from("\uFEFFledger", "utf16le"), "ledger"],
])("%s is found by %s", async (content, title) => {
  expect(await paths(await open({ "a.py": content, "b.py": "other" }), title)).toEqual(["a.py"]);
});

test("any identifier is found by its own spelling, and any text gets an answer", async () => {
  const codebase = await open({});
  await fc.assert(
    fc.asyncProperty(
      fc.stringMatching(/^[qQ][a-cA-C0-2_é]{0,12}[xX]$/),
      fc.string({ unit: "binary" }),
      async (word, body) => {
        write(codebase.root, { "a.go": `(${word})` });
        const [best] = await codebase.rank({ title: word, description: body });
        expect(best?.score).toBeGreaterThan(0);
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});

test("in a large repository, a longer list starts with the shorter one", async () => {
  const files = Array.from({ length: 120 }, (_, at) => [
    `shop/part${at}.py`,
    `def total():\n${"    invoice\n".repeat(1 + (at % 17))}${"    other\n".repeat(at)}`,
  ]);
  const codebase = await open(Object.fromEntries(files));
  const all = await codebase.rank({ title: "Invoice total" }, { top: 200 });
  expect(all).toHaveLength(120);
  expect(all.map(({ score }) => score)).toEqual(all.map(({ score }) => score).sort((a, b) => b - a));
  expect(await codebase.rank({ title: "Invoice total" })).toEqual(all.slice(0, 10));
  expect(await codebase.rank({ title: "Invoice total" }, { top: 0 })).toEqual([]);
});

test("binary files, and the text of huge ones, are left out", async () => {
  const codebase = await open({ "a.py": "ledger\0", "b.py": "ledger ".repeat(160_000), "c.py": "ledger" });
  expect(await paths(codebase, "ledger")).toEqual(["c.py"]);
  expect(await paths(codebase, "")).toEqual([]);
});

describe("the index", () => {
  const files = { "a.py": "apple", "b.py": "berry" };
  const cached = async (root: string, cacheDirectory: string, title: string) =>
    paths(await openCodebase({ root, cacheDirectory }), title);
  const indexIn = (cache: string) => join(cache, readdirSync(cache)[0] ?? "");

  test("sees an edit that keeps the size and the time, a new file and a removed one", async () => {
    const [root, cache] = [folder(files), folder()];
    utimesSync(join(root, "a.py"), 1000, 1000);
    await setTimeout(50);
    const running = await openCodebase({ root, cacheDirectory: cache });
    expect(await paths(running, "apple berry")).toHaveLength(2);

    write(root, { "a.py": "mango", "c.py": "mango" });
    utimesSync(join(root, "a.py"), 1000, 1000);
    rmSync(join(root, "b.py"));
    expect(await cached(root, cache, "mango berry")).toEqual(["a.py", "c.py"]);
    expect(await paths(running, "mango berry")).toEqual(["a.py", "c.py"]);
    expect(readdirSync(root)).toEqual(["a.py", "c.py"]);
  });

  test("is not written again while nothing changes", async () => {
    const [root, cache] = [folder(files), folder()];
    // On a file system with a coarse clock, a new file is scanned again for two seconds.
    await expect
      .poll(
        async () => {
          await cached(root, cache, "apple");
          const { mtimeMs } = statSync(indexIn(cache));
          await setTimeout(20);
          return [await cached(root, cache, "apple"), statSync(indexIn(cache)).mtimeMs === mtimeMs];
        },
        { timeout: 30_000 },
      )
      .toEqual([["a.py"], true]);
  });

  test("is rebuilt whichever byte is damaged, and wherever it is cut", async () => {
    const [root, cache] = [folder(files), folder()];
    await setTimeout(50);
    await cached(root, cache, "apple");
    const valid = readFileSync(indexIn(cache));
    for (let at = 0; at < valid.length; at++) {
      for (const bytes of [
        valid.subarray(0, at),
        valid.map((byte, index) => (index === at ? ~byte : byte)),
      ]) {
        writeFileSync(indexIn(cache), bytes);
        expect(await cached(root, cache, "apple berry")).toEqual(["a.py", "b.py"]);
      }
    }
  });

  test("is not needed when it cannot be written", async () => {
    expect(await cached(folder(files), join(folder({ file: "" }), "file/cache"), "apple")).toEqual(["a.py"]);
  });

  test("forgets a file that has been excluded since", async () => {
    const [root, cacheDirectory] = [folder(files), folder()];
    await cached(root, cacheDirectory, "apple");
    expect(await paths(await openCodebase({ root, cacheDirectory, exclude: ["a.py"] }), "apple")).toEqual([]);
  });
});

test.each([
  ["source", ["django/test/client.py", "src/contest.ts", "src/Latest.java"]],
  ["test", ["pkg/a_test.go", "src/test/java/A.java", "app/tests.py", "packages/a/test/support.ts"]],
  ["docs", ["README.md", "docs/ref.txt", "examples/a.ts"]],
  ["generated", ["pnpm-lock.yaml", "vendor/a/b.go", "app.min.js"]],
  ["other", ["package.json", "Dockerfile"]],
])("knows %s files", (kind, examples) => {
  expect(examples.map(fileKind)).toEqual(examples.map(() => kind));
});

test("scores rankings by the place of the first right file", () => {
  const ranked = [..."abcdefghijkl"];
  const cases = [["a"], ["z", "e"], ["j"], ["z"]].map((files) => ({ files, ranked }));
  expect(scoreLocalisation(cases)).toEqual({
    count: 4,
    top1: 0.25,
    top5: 0.5,
    top10: 0.75,
    mrr: expect.closeTo(1.3 / 4),
  });
});
