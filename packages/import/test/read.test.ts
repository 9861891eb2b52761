import { InputError } from "@joan-agents/core";
import { parseBacklog, readBacklog } from "@joan-agents/import";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const read = (content: string | Uint8Array) =>
  parseBacklog(content).tasks.map(({ id, title, description }) => ({ id, title, description }));

const tasks = [
  { id: "A-1", title: "Export invoices", description: 'Keep "all", please;\nby month' },
  { id: "7", title: "Café – menu", description: "" },
];
const csv = 'id,title,description\nA-1,Export invoices,"Keep ""all"", please;\nby month"\n7,Café – menu,\n';
const separatedBy = (delimiter: string) => csv.replace(/,(?! )/g, delimiter);
const jsonLines = tasks.map((task) => JSON.stringify(task)).join("\n");
const json = (value: unknown) => JSON.stringify(value, null, 2);

describe("one backlog, however it was saved", () => {
  it.each<[string, string | Buffer]>([
    ["CSV", csv],
    ["a byte-order mark and CRLF", `\ufeff${csv.replaceAll("\n", "\r\n")}`],
    ["CR alone", csv.replaceAll("\n", "\r")],
    ["UTF-16 with tabs", Buffer.from(`\ufeff${separatedBy("\t")}`, "utf16le")],
    ["spaces at the ends of lines", csv.replaceAll("\n", "  \n")],
    ["spaces around quoted cells", csv.replace(',"Keep', ', "Keep').replace('month"', 'month" ')],
    ["no-break and zero-width spaces", csv.replace("Export ", "Export\u00a0").replace("A-1", "A-1\u200b")],
    ["semicolons", separatedBy(";")],
    ["Excel's sep line", `sep=;\n${separatedBy(";")}`],
    ["other names in another case", csv.replace("id,title,description", " KEY , Name,BODY")],
    ["empty rows", `\n${csv.replace("\n7", "\n\n,,\n \n7")},,\n`],
    ["a title above the header", `[Q3] "Shop" backlog,,\nSummary\n\n${csv}`],
    ["the header again", csv.replace("\n7", "\nid,title,description\n7")],
    ["an id guarded as a formula", csv.replace("\n7", '\n="7"')],
    ["a code fence", `\`\`\`csv\n${csv}\`\`\`\n`],
    ["JSON", json(tasks)],
    [
      "JSON with comments and trailing commas",
      `// ours\n${json(tasks).replaceAll('"\n', '", // it\'s "}\n')}`,
    ],
    ["JSON in an envelope", json({ name: "Shop", total: 2, labels: [], issues: tasks })],
    ["pages of JSON", json([tasks[0]]) + json([tasks[1]])],
    ["JSON Lines", `\ufeff${jsonLines.replace("\n", "\r\n\r\n")}`],
    ["JSON Lines in UTF-16", Buffer.from(`\ufeff${jsonLines}`, "utf16le").swap16()],
  ])("%s", (_, content) => {
    expect(read(content)).toEqual(tasks);
  });
});

describe("an encoding other than UTF-8", () => {
  const table = (title: string) => Buffer.concat([Buffer.from("id,title\r\n1,"), Buffer.from(title, "hex")]);

  it.each([
    ["windows-1252", table("436166e9209680"), "Café –€"],
    ["windows-1251", table("d1efe8f1eeea"), "Список"],
    ["shift_jis", table("89d795a8"), "荷物"],
    ["utf-16le", Buffer.from("id,title\n1,Loans", "utf16le"), "Loans"],
    ["utf-16le", Buffer.from("Тема\nLoans", "utf16le"), "Loans"],
  ])("is refused, and read when it is named: %s", (encoding, bytes, title) => {
    expect(() => parseBacklog(bytes)).toThrow(/UTF-8.*--encoding/);
    expect(parseBacklog(bytes, { encoding }).tasks).toMatchObject([{ title }]);
  });

  it("must exist, fit the bytes, and give way to a byte-order mark", () => {
    expect(() => parseBacklog(table("e9"), { encoding: "ansi" })).toThrow('no encoding called "ansi"');
    expect(() => parseBacklog(table("e9"), { encoding: "utf-8" })).toThrow("not utf-8 text");
    expect(parseBacklog(Buffer.from(`\ufeff${csv}`), { encoding: "windows-1252" }).tasks).toMatchObject(
      tasks,
    );
  });
});

describe("trackers' exports", () => {
  it("Jira's CSV", () => {
    const [task] = parseBacklog(
      "Summary,Issue key,Issue id,Status,Priority,Labels,Labels,Description,Custom field (Acceptance Criteria)\n" +
        "Pay by card,SHOP-3,10002,Done,Highest,a,b,At checkout,- Visa works\n",
    ).tasks;
    expect(task).toMatchObject({
      id: "SHOP-3",
      title: "Pay by card",
      description: "At checkout\n\n## Acceptance criteria\n\n- Visa works",
      priority: "urgent",
      closed: true,
    });
  });

  it("Jira's API, with rich text", () => {
    const paragraph = (text: string) => ({ type: "paragraph", content: [{ type: "text", text }] });
    const list = { type: "bulletList", content: [{ type: "listItem", content: [paragraph("Visa works")] }] };
    const description = { type: "doc", content: [paragraph("At checkout"), list] };
    const fields = { summary: "Pay by card", description, priority: { name: "Low" } };
    expect(parseBacklog(json({ issues: [{ id: "10002", key: "SHOP-3", fields }] })).tasks).toMatchObject([
      { id: "SHOP-3", title: "Pay by card", description: "At checkout\n\n- Visa works", priority: "low" },
    ]);
  });

  it("Linear's CSV and API", () => {
    const expected = [{ id: "ENG-1", title: "Dark mode", description: "- a toggle" }];
    expect(read("ID,Team,Title,Description,Status\nENG-1,Eng,Dark mode,'- a toggle,Todo\n")).toEqual(
      expected,
    );
    const nodes = [
      { id: "9f2", identifier: "ENG-1", number: 1, title: "Dark mode", description: "- a toggle" },
    ];
    expect(read(json({ data: { team: { issues: { nodes } } } }))).toEqual(expected);
  });

  it("GitHub's JSON", () => {
    const issue = {
      id: "I_kw",
      number: 12,
      title: "Crash",
      body: null,
      state: "CLOSED",
      labels: [{ name: "bug" }],
    };
    expect(parseBacklog(json([issue])).tasks).toMatchObject([{ id: "12", description: "", closed: true }]);
  });
});

describe("rows", () => {
  it("get ids that are distinct, and do not depend on the format or on other rows", () => {
    const ids = read("title\nSame\nOther\nSame\n").map(({ id }) => id);
    expect(new Set(ids).size).toBe(3);
    expect(read('{"name": "Other"}')[0]?.id).toBe(ids[1]);
  });

  it("keep stray quotes, and the commas of a one-column list", () => {
    expect(read('id,title\n1,27" monitor\n2,"Save" is grey\n').map(({ title }) => title)).toEqual([
      '27" monitor',
      '"Save" is grey',
    ]);
    expect(read("Title\nAs a user, I want tea\n")[0]?.title).toBe("As a user, I want tea");
  });

  it("are not mistaken for an envelope when they hold a list", () => {
    expect(read(json({ id: 1, title: "Epic", tasks: [{ title: "Part" }] }))).toMatchObject([
      { title: "Epic" },
    ]);
  });

  it("know the line on which they start", () => {
    const lines = (text: string) => parseBacklog(text).tasks.map(({ line }) => line);
    expect(lines('id,title\r\n\r\n1,"A\r\nB"\r\n,\r\n2,C')).toEqual([3, 6]);
    expect(lines('{"issues": [\n{"title": "A"},\n\n{"title": "B"}]}\n{"issues": [{"title": "C"}]}')).toEqual([
      2, 4, 5,
    ]);
  });

  it("return the further columns that are asked for", () => {
    const [task] = parseBacklog('{"title": "A", "Ready": true, "other": 1}', { keep: ["ready"] }).tasks;
    expect(task?.fields).toEqual({ ready: true });
  });
});

describe("a file that cannot be read", () => {
  it.each<[string | Buffer, RegExp]>([
    ["", /empty/],
    ["a,b\n1,2\n", /No header names a column for the title/],
    ['id,title\n1,A\n2,"never closed\n3,C\n', /Line 3: a cell opens with a quote/],
    ['id,title\n1,"never closed\n2,"B"\n', /Line 2: a cell opens with a quote/],
    ['id,title\n\n1,"never closed\n2,"B" \n3,C', /Line 3: a cell opens with a quote/],
    ['id,title\n1,"never closed\n2,27" monitor\n3,C', /Line 2: a cell opens with a quote/],
    [`id,title\n1,A${",".repeat(30_000)}`, /Line 2: the row has more than 20,000 cells/],
    ['[{"title": "A"}]][{"title": "B"}]', /Line 1: not valid JSON/],
    ['[{"title": "A"}\n{"title": "B"}]', /Line 2: not valid JSON/],
    ["[".repeat(100_000), /nested too deeply/],
    ['id,title\n1,"two\nlines"\n2,one, too many\n', /Line 4: the row has 3 cells/],
    ["id,title\n1,A\n2\n", /Line 3: the row ends before the "title" column/],
    ['{"title": "A"}\n{"title": B}\n', /Line 2: not valid JSON/],
    ['{"title": "A"}\n{"title": "B\n{"title": "C"}', /Line 2: not valid JSON/],
    ['[{"title": "A"},\n{"title": "B"}', /never closed/],
    ['[{"title": "A"},\n7]', /Line 2: a task must be an object/],
    ['{"title": "A"}\n{"id": 2}', /Line 2: the task has no key for its title/],
    ['{"title": {"en": "A"}}', /Line 1: "title" must be text/],
    [Buffer.from("PK\x03\x04"), /Save the sheet as CSV/],
  ])("names the cause, case %#", (content, message) => {
    expect(() => parseBacklog(content)).toThrow(message);
  });

  it("is refused past 100 MiB, even when it never ends", async () => {
    async function* endless() {
      const chunk = Buffer.alloc(2 ** 20);
      for (;;) yield chunk;
    }
    await expect(readBacklog(endless())).rejects.toThrow("100 MiB");
  });
});

describe("fuzzing", () => {
  const options = { seed: 7, numRuns: process.env.JOAN_AGENTS_SOAK ? 20_000 : 500 };
  const piece = fc.constantFrom(...'",;\t\n\r{}[]:\\/* aé🚀', '""', "title", "null", '"issues"', "\0");

  it("gives tasks or an InputError for any damage", () => {
    const edits = fc.array(fc.tuple(fc.nat(150), fc.nat(4), piece), { maxLength: 5 });
    fc.assert(
      fc.property(fc.constantFrom(csv, jsonLines, json({ issues: tasks })), edits, (original, changes) => {
        const text = changes.reduce(
          (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
          original,
        );
        try {
          expect(read(text).every(({ id }) => id !== "")).toBe(true);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      options,
    );
  });

  it("reads back any text from CSV and JSON", () => {
    const text = fc
      .array(piece)
      .map((pieces) => `x${pieces.join("").replaceAll("\r", "").replace(/\s*\n/g, "\n")}x`);
    const rows = fc.array(fc.record({ id: fc.nat().map(String), title: text, description: text }), {
      minLength: 1,
    });
    fc.assert(
      fc.property(rows, fc.constantFrom(",", ";", "\t"), (written, delimiter) => {
        const cells = (row: string[]) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter);
        const table = [["id", "title", "description"], ...written.map(Object.values)].map(cells).join("\r\n");
        expect(read(table)).toEqual(written);
        expect(read(json(written))).toEqual(written);
      }),
      options,
    );
  });
});
