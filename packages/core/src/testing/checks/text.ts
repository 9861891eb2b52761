import { isDeepStrictEqual } from "node:util";
import { writeBlock } from "../../board/block.js";
import { ensure, failureOf, show, skip, wording } from "../check.js";
import type { Check, Harness } from "../harness.js";

const SCRIPTS = "导出发票 Счёт فاتورة चालान Größe 🚀 👩🏽‍💻";
const MARKDOWN = `## Steps

> quoted @approve-plan

- [ ] Run \`npm test\` if a < b & c
- [x] Say "done"

\`\`\`
fenced
\`\`\`

Last line`;

const HTML_COMMENT = "<!-- kit · v2 · key=a_b*c -->";

const BLOCK =
  "---\n\n## Implementation Plan\n\n**Branch:** `feature/kit`\n\n### Development\n\n- [ ] DEV-1: Check";

// Enough to show that nothing is cut: the workflow pauses a task that holds more.
const MAX_TRIED_LENGTH = 2 ** 20;

/** Paragraphs of exactly `length` UTF-16 units, some of which take several bytes. */
function textOf(length: number): string {
  const paragraph = `${"plain words and ".repeat(30)}导出 🚀 more\n\n`;
  const whole = paragraph.repeat(Math.floor((length - 3) / paragraph.length));
  return `${whole.padEnd(length - 3, "x")}END`;
}

function ensureWhole(what: string, sent: string, read: string | undefined, remedy: string): void {
  ensure(
    read !== undefined && wording(read) === wording(sent),
    `${what} of ${sent.length} characters, ${show(sent)}, came back with ${read?.length ?? 0}: ${show(read)}.`,
    remedy,
  );
}

/** The text as a description and as a comment, as the board returns it. */
async function roundTrip({ add, read, say, thread }: Harness, text: string): Promise<Record<string, string>> {
  const { id } = await add({ description: text });
  await say(id, text);
  return { "A description": (await read(id)).description, "A comment": (await thread(id))[0]?.body ?? "" };
}

export const textChecks: Check[] = [
  {
    name: "non-Latin text",
    async run(harness) {
      const { id } = await harness.add({ title: SCRIPTS });
      const texts = { "A title": (await harness.read(id)).title, ...(await roundTrip(harness, SCRIPTS)) };
      for (const [what, text] of Object.entries(texts)) {
        ensureWhole(what, SCRIPTS, text, "Send and decode UTF-8, and decode a reply as a whole.");
      }
    },
  },
  {
    name: "Markdown",
    async run(harness) {
      const { keepsMarkdown, hidesHtmlComments } = harness.board;
      const sent = hidesHtmlComments ? `${MARKDOWN}\n\n${HTML_COMMENT}` : MARKDOWN;
      for (const [what, text] of Object.entries(await roundTrip(harness, sent))) {
        ensure(
          !hidesHtmlComments || text.includes(HTML_COMMENT),
          `${what} lost or changed its HTML comment: ${show(text)}.`,
          "Leave hidesHtmlComments unset. The agents would keep their footers in HTML comments, and lose them.",
        );
        ensure(
          !keepsMarkdown || text === sent,
          `${what} was saved as ${show(sent)}, and came back as ${show(text)}.`,
          "Leave keepsMarkdown unset, so that the tracker's own rewrites are not taken for a person's edits.",
        );
        ensureWhole(what, sent, text, "Return Markdown, not HTML or escaped entities.");
        ensure(
          [/^ *> *quoted/m, /`npm test`/, /^ *[-*+] \[ \] Run/m, /^#+ Steps/m].every((form) =>
            form.test(text),
          ),
          `${what} lost a quote, code, a check box or a heading: ${show(text)}.`,
          "Keep Markdown's structure. Its spelling may change, but a quoted @approve-plan must not become an approval.",
        );
      }
    },
  },
  {
    name: "descriptions written back",
    async run({ board, add, read }) {
      const { id } = await add({ description: MARKDOWN });
      const { description } = await read(id);
      await board.editTask(id, { description });
      const again = (await read(id)).description;
      ensure(
        again === description,
        `The description ${show(description)} was written back unchanged, and became ${show(again)}.`,
        "Do not escape or decorate text. A hand-over writes back what it read, with one block added.",
      );
    },
  },
  {
    name: "rewritten descriptions",
    async run({ board, add, read }) {
      if (!board.setBlock)
        skip("the board has no setBlock, so a description is read and then saved with editTask");
      const { id } = await add({ description: "First" });
      await board.setBlock(id, (current) => `${current}\n\nSecond`);
      await failureOf(async () => board.setBlock?.(id, () => skip("this rewrite throws")));
      const remedy = "Pass the current description to `rewrite`, and store its result unless it throws.";
      ensureWhole("A description", "First\n\nSecond", (await read(id)).description, remedy);
    },
  },
  {
    name: "native content",
    async run({ board, options: { nativeContent }, add, read }) {
      if (!nativeContent) skip("the nativeContent option was not given");
      const { id } = await add();
      await nativeContent.add(id);
      const before = structuredClone(await nativeContent.read(id));
      const edits = {
        "a hand-over": (text: string) => `${text}\n\n${BLOCK}`,
        "a tick": (text: string) => text.replace("[ ] DEV-1", "[x] DEV-1"),
      };
      for (const [what, edit] of Object.entries(edits)) {
        const description = edit((await read(id)).description);
        await writeBlock(board, id, description);
        const stored = (await read(id)).description;
        ensureWhole("A description", description, stored, "Store the block, with its ticks.");
        const after = await nativeContent.read(id);
        const lost = before.findIndex((part, at) => !isDeepStrictEqual(part, after[at]));
        ensure(
          lost < 0,
          `After ${what}, ${show(before[lost])} in the description became ${show(after[lost])}.`,
          "Add setBlock, and have it convert only the Markdown that changed. Send all else back as it was read.",
        );
      }
    },
  },
  {
    name: "limits",
    async run({ board, add, read, say, thread }) {
      const { commentLength, descriptionLength } = board.limits;
      ensure(
        commentLength >= 2000 && descriptionLength >= 2000,
        `The board declares the limits ${show(board.limits)}.`,
        "Declare a commentLength and a descriptionLength of at least 2,000.",
      );
      const { id } = await add();
      const remedy = (limit: string): string =>
        `Never cut text. Lower limits.${limit} to what the tracker holds, counted in UTF-16 units.`;
      // Refusing the text has the same cause as cutting it, and the same remedy.
      const refusal = (limit: string) => (error: unknown) =>
        ensure(false, `Text within limits.${limit} was refused: ${show(error)}.`, remedy(limit));

      const comment = textOf(Math.min(commentLength, MAX_TRIED_LENGTH));
      await say(id, comment).catch(refusal("commentLength"));
      ensureWhole("A comment", comment, (await thread(id))[0]?.body, remedy("commentLength"));

      const description = textOf(Math.min(descriptionLength, MAX_TRIED_LENGTH));
      await board.editTask(id, { description }).catch(refusal("descriptionLength"));
      ensureWhole("A description", description, (await read(id)).description, remedy("descriptionLength"));
    },
  },
];
