import { adfToMarkdown, markdownToAdf } from "@joan-agents/adf";
import { parseBlocks } from "@joan-agents/core/markdown";
import { parseBacklog } from "@joan-agents/import";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withoutRetracted } from "../../core/src/markdown/retracted.js";
import { safeBlocks } from "../../core/src/markdown/safe.js";
import { contentOf } from "../../core/src/thread/fingerprint.js";
import { renderFooter, splitFooter } from "../../core/src/thread/footer.js";
import { editedDescription, LIMITS, newDocument } from "../src/rich-text.js";
import { doc, paragraph } from "./support/jira.js";
import { IMAGE, MENTION, NATIVE, panel, taskItem } from "./support/native.js";
import { isValidAdf, reference } from "./support/schemas.js";

const RUNS = { seed: 15, numRuns: Number(process.env.JIRA_RUNS ?? 100) };
const FOOTER = { kind: "plan", id: "0123456789abcdef", text: "fedcba9876543210", by: "some/model-4.5" };
const BLOCK =
  "---\n\n## Implementation Plan\n\n**Branch:** `feature/x`\n\n### Development\n- [ ] DEV-1: Add it\n- [ ] DEV-2: Use it";

const marked = (text, ...types) => ({ type: "text", text, marks: types.map((type) => ({ type })) });
const meaning = (markdown) => contentOf(markdown, false);
const withFooter = (markdown, footer) => `${markdown}\n\n${renderFooter(footer, false)}`;
const isSource = (document) => JSON.stringify(document).includes("Shown as Markdown source");

const word = fc.constantFrom(
  ..."rows snake_case 导出 🚀 * ** _ ` `` ~ ~~ [ ] ( ) < > & &amp; \\ | # ! - + 1. = @approve-plan <b> \0 \ud800".split(
    " ",
  ),
  ..."**bold** *em* `a*b` ~~old~~ **`x`** ~~`y`~~ [a](https://example.com/a_b) ![i](u) <https://example.com>".split(
    " ",
  ),
  " ",
  " ",
  " ",
);
const words = fc.array(word, { maxLength: 8 }).map((parts) => parts.join(""));
const opener = fc.constantFrom(
  "",
  "",
  "",
  "- ",
  "  - ",
  "1. ",
  "3) ",
  "- [ ] ",
  "- [x] ",
  "> ",
  "# ",
  "```",
  "---",
  "    ",
  "|-|-|",
  "| ",
);
const line = fc
  .tuple(fc.array(opener, { maxLength: 3 }), words)
  .map(([openers, text]) => openers.join("") + text);
const markdown = fc
  .array(fc.oneof(line, fc.constant("")), { maxLength: 10 })
  .map((lines) => lines.join("\n"));

describe("reading", () => {
  test.each([
    ["struck text", paragraph("Pay by ", marked("cheque ", "strike"), "card"), "Pay by ~~cheque~~ card"],
    ["a date and a mention", NATIVE[0], "Ask @Ann by 2026-03-01"],
    ["an image", IMAGE, "![screen.png](attachment:6e7c)"],
    ["a panel and a status", NATIVE[3], "Never export drafts.\n\n[RISK]"],
    ["text that looks like markup", paragraph("# 2*3 in a_b, [x](y)"), "\\# 2\\*3 in a_b, [x\\](y)"],
    ["a command that the editor split", paragraph("@approve", "-plan"), "@approve-plan"],
    ["emphasis where Markdown has none", paragraph("a", marked("(b)", "strong"), "c"), "a(b)c"],
    [
      "a power",
      paragraph("10", { type: "text", text: "6", marks: [{ type: "subsup", attrs: { type: "sup" } }] }),
      "10^6",
    ],
    ["a node of the future", { type: "novelty", content: [paragraph("Kept"), null, 7] }, "Kept"],
  ])("%s", (_, node, expected) => {
    expect(adfToMarkdown(doc(node))).toBe(expected);
  });

  test("merged cells keep the others under their headings", () => {
    const cell = (text, attrs) => ({ type: "tableCell", attrs, content: [paragraph(text)] });
    const rows = [[cell("Plan"), cell("Limit")], [cell("Free", { rowspan: 2 }), cell("a|b")], [cell("5")]];
    const table = { type: "table", content: rows.map((content) => ({ type: "tableRow", content })) };
    expect(adfToMarkdown(doc(table))).toBe("| Plan | Limit |\n| --- | --- |\n| Free | a\\|b |\n|  | 5 |");
  });

  test("an import reads the same", () => {
    const description = doc(...NATIVE, paragraph(marked("By fax", "strike")));
    const { tasks } = parseBacklog(
      JSON.stringify({ issues: [{ key: "SHOP-1", fields: { summary: "Export", description } }] }),
    );
    expect(tasks[0].description).toBe(adfToMarkdown(description));
    expect(tasks[0].description).toMatch(/2026-03-01.*~~By fax~~/s);
  });

  test("plain text stays text, and struck text never comes alive", () => {
    fc.assert(
      fc.property(words, words, (before, after) => {
        const text = `${before}\n${after}`.replace(/[\0\ud800]/gu, "");
        const read = parseBlocks(adfToMarkdown(doc(paragraph(text))));
        expect(
          read
            .flatMap(({ children }) => children.map((node) => node.text))
            .join("")
            .replace(/\s/g, ""),
        ).toBe(text.replace(/\s/g, ""));
        const struck = doc(paragraph(`Pay ${before}`, marked(`FAX${after}`, "strike"), "now"));
        expect(withoutRetracted(adfToMarkdown(struck))).not.toContain("FAX");
      }),
      RUNS,
    );
  });
});

describe("sending", () => {
  test("any comment within the limit is valid and fits, and its footer and fingerprint come back", () => {
    fc.assert(
      fc.property(markdown, fc.constantFrom(1, 1, 1, 1, 1, 1, 1, 3000), (text, times) => {
        const long = `${text}\n`.repeat(times).slice(0, LIMITS.commentLength - 200);
        const sent = withFooter(long.replace(/\p{Cs}/gu, "\ufffd"), FOOTER);
        const document = newDocument("comment", sent);
        expect(isValidAdf(document)).toBe(true);
        expect(JSON.stringify(document).length).toBeLessThanOrEqual(32_767);
        const [before, after] = [splitFooter(sent), splitFooter(adfToMarkdown(document))];
        expect(after.footer).toEqual(before.footer);
        expect(meaning(after.text)).toBe(meaning(before.text));
      }),
      RUNS,
    );
  });

  test("what an agent writes is seldom shown as source", () => {
    const samples = fc.sample(markdown, RUNS).map((text) => safeBlocks(text.replace(/\p{Cs}/gu, "")));
    expect(samples.filter((text) => isSource(markdownToAdf(text))).length).toBeLessThan(samples.length / 20);
  });

  test.each(["- ", "- a\n", '"', "\u0001", "*a* "])("a full comment of %j fits", (piece) => {
    const document = newDocument("comment", piece.repeat(LIMITS.commentLength / piece.length));
    expect(JSON.stringify(document).length).toBeLessThanOrEqual(32_767);
  });

  test("boxes become a task list, and the footer one plain text", () => {
    const { content } = markdownToAdf(withFooter("- [ ] One\n- [x] Two", FOOTER));
    expect(content).toMatchObject([
      { type: "taskList", content: [{ attrs: { state: "TODO" } }, { attrs: { state: "DONE" } }] },
      { type: "paragraph", content: [{ text: expect.stringMatching(/^joan-agents · v2 .*4\.5$/) }] },
    ]);
  });
});

describe("editing a description", () => {
  const edit = (document, change) => {
    const edited = editedDescription(document, change(adfToMarkdown(document)));
    expect(isValidAdf(edited)).toBe(true);
    return edited;
  };
  const handOver = (document) => edit(document, (text) => `${text}\n\n${BLOCK}`);
  const tick = (document) => edit(document, (text) => text.replace("[ ] DEV-1", "[x] DEV-1"));

  test("a hand-over and a tick leave every node of any description", () => {
    const nodes = fc.oneof(
      fc.constantFrom(...NATIVE).map((node) => [node]),
      markdown.map((text) => markdownToAdf(text).content),
      markdown.map((text) => markdownToAdf(text, 0).content),
    );
    fc.assert(
      fc.property(fc.array(nodes, { maxLength: 4 }), (groups) => {
        const before = doc(...groups.flat());
        const { content } = tick(handOver(before));
        expect(content.slice(0, -5)).toEqual(before.content);
        expect(content.at(-1).content.map(({ attrs }) => attrs.state)).toEqual(["DONE", "TODO"]);
      }),
      { ...RUNS, numRuns: RUNS.numRuns / 2 },
    );
  });

  test.each([
    ["at the top", (nodes) => nodes],
    ["in a panel", (nodes) => [panel(...nodes)]],
    ["folded away", (nodes) => [{ type: "expand", attrs: { title: "Plan" }, content: nodes }]],
  ])("a tick changes one state, with the block %s and people's additions in it", (_, place) => {
    const { content } = handOver(doc());
    content.at(-1).content[0].content.push({ type: "text", text: " " }, MENTION);
    content.at(-1).content.push(taskItem("c", "Tell ", MENTION));
    const before = doc(IMAGE, ...place(content));
    expect(JSON.stringify(tick(before))).toBe(JSON.stringify(before).replace("TODO", "DONE"));
  });

  test("a new plan keeps the panel that the block is in, and the mention in a line that stays", () => {
    const { content } = handOver(doc());
    const [first] = content.at(-1).content;
    first.content.push({ type: "text", text: " " }, MENTION);
    const after = edit(doc(panel(...content)), (text) => text.replace("Use it", "Ship it"));
    expect(after.content).toMatchObject([{ type: "panel" }]);
    expect(after.content[0].content.at(-1).content).toMatchObject([
      first,
      { content: [{ text: "DEV-2: Ship it" }] },
    ]);
  });

  test("nodes stay when others are changed, removed or moved", () => {
    const before = doc(paragraph("Old"), IMAGE, paragraph("Gone"), NATIVE[0]);
    const after = edit(before, () => "Ask @Ann by 2026-03-01\n\nNew\n\n![screen.png](attachment:6e7c)");
    expect(after.content).toEqual([NATIVE[0], paragraph("New"), IMAGE]);
  });

  test("one that would overflow is refused, and not cut", () => {
    expect(() => handOver(doc(paragraph("x".repeat(32_500))))).toThrow(/Jira holds 32767. Shorten it/);
  });

  test.skipIf(!reference("jira-samples.json"))(
    "documents from Jira's editor keep their nodes and their meaning",
    () => {
      const documents = reference("jira-samples.json").samples.filter(({ body }) => body.type === "doc");
      expect(documents.length).toBeGreaterThan(0);
      for (const { body } of documents) {
        const text = adfToMarkdown(body);
        expect(editedDescription(body, `${text}\n\n${BLOCK}`).content.slice(0, -5)).toEqual(body.content);
        expect(meaning(adfToMarkdown(markdownToAdf(text)))).toBe(meaning(text));
      }
    },
  );
});
