import fc from "fast-check";
import { expect, it } from "vitest";
import { parseComments, parseConfirmation, parseListing, parseNamed } from "../src/mcp/replies.js";
import { attempt, FRAGMENTS, ID, PARSERS } from "./support/hostile-replies.js";

const runs = { seed: 7, numRuns: 300 * Number(process.env.JOAN_AGENTS_SOAK || 1) };
const timeout = 120_000 + runs.numRuns * 20;

const text = fc
  .array(fc.oneof(fc.constantFrom(...FRAGMENTS), fc.string({ unit: "binary", maxLength: 8 })), {
    maxLength: 8,
  })
  .map((pieces) => pieces.join(""));
const items = (fields) =>
  fc.uniqueArray(fc.record({ id: fc.uuid(), ...fields }), {
    minLength: 1,
    maxLength: 4,
    selector: ({ id }) => id,
  });
const printed = (noun, rows, gap = "\n") => ({
  tool: "tool",
  text: `Found ${rows.length} ${noun}(s):\n\n${rows.join(gap)}`,
});

it("reads a thread exactly or not at all, and refuses only imitations", { timeout }, () => {
  const time = fc.integer({ min: 0, max: 4e9 }).map((seconds) => new Date(seconds * 1000).toISOString());
  fc.assert(
    fc.property(items({ user_name: text, content: text, created_at: time }), (comments) => {
      const rows = comments.map(({ id, user_name, content, created_at }) => {
        const local = new Date(created_at).toLocaleString("en-US", { timeZone: "UTC" });
        return `- [${id}] **${user_name}** (${local}):\n  "${content}"`;
      });
      const parsed = attempt(() => parseComments(printed("comment", rows, "\n\n")));
      if (parsed) expect(parsed).toEqual(comments);
      else expect(JSON.stringify(comments)).toMatch(new RegExp(`${ID}\\] |:\\d\\d [AP]M`));
    }),
    runs,
  );
});

it("loses no task and misnumbers none, whatever the titles", { timeout }, () => {
  fc.assert(
    fc.property(items({ title: text, number: fc.nat() }), (tasks) => {
      const rows = tasks.map(({ id, title, number }) => `- #${number} ${title} (ID: ${id}) [todo] (high)`);
      const { candidates } = parseListing(printed("task", rows), "task");
      for (const { id, number } of tasks) {
        expect([{ id }, { id, number }]).toContainEqual(candidates.find((found) => found.id === id));
      }
    }),
    runs,
  );
});

it("reads tags exactly, unless a name holds a line break", { timeout }, () => {
  fc.assert(
    fc.property(items({ name: text }), (tags) => {
      const rows = tags.map(({ id, name }) => `- ${name} (ID: ${id}) [#22C55E]`);
      const parsed = attempt(() => parseNamed(printed("tag", rows), "tag"));
      expect(parsed).toEqual(tags.some(({ name }) => name.includes("\n")) ? undefined : tags);
    }),
    runs,
  );
});

it("takes a new task's id from the server, not from its title", { timeout }, () => {
  fc.assert(
    fc.property(text, fc.uuid(), (title, id) => {
      expect(parseConfirmation({ tool: "create_task", text: `Created task "${title}" (ID: ${id}) #1` })).toBe(
        id,
      );
    }),
    runs,
  );
});

it("never crashes on a damaged reply", { timeout }, () => {
  fc.assert(
    fc.property(text, fc.nat(), (rest, cut) => {
      for (const [opening, parse] of PARSERS) {
        for (const reply of [
          opening + rest,
          `${opening + rest}"`,
          opening.slice(0, cut % opening.length) + rest,
        ]) {
          expect(() => attempt(() => parse(reply))).not.toThrow();
        }
      }
    }),
    runs,
  );
});

// A parser that took quadratic time would need minutes here, and fail by the test's time-out.
it("gets through 1 MiB of any one fragment", () => {
  for (const fragment of FRAGMENTS) {
    const flood = fragment.repeat(2 ** 20 / fragment.length);
    for (const [opening, parse] of PARSERS) {
      expect(() => attempt(() => parse(`${opening}${flood}"`))).not.toThrow();
    }
  }
});
