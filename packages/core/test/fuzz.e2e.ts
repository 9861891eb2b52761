import { listedCriteria, type Plan, type Verdict } from "@joan-agents/core";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { agentText, fragments, markdown } from "./support/hostile-text.js";
import { runs, SOAK_TIMEOUT } from "./support/schedules.js";
import { FREE, PENDING, PLANNED, pending, planFor, type Team, team } from "./support/team.js";
import type { Habits } from "./support/tracker.js";

function fuzz<T>(name: string, arbitrary: fc.Arbitrary<T>, check: (value: T) => Promise<void>) {
  const options = { seed: 20260103, numRuns: runs(40, 1000) };
  it(name, () => fc.assert(fc.asyncProperty(arbitrary, check), options), SOAK_TIMEOUT);
}

/** As a tracker would show it: with HTML, tables and link definitions, which our own parser leaves off. */
const renderer = new MarkdownIt({ html: true });

/** What only the workflow's own templates may put into a comment. */
function structureOf(text: string): string[] {
  const tokens = renderer.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);
  return tokens.flatMap(({ type, content }) => {
    if (type === "text") return content.match(/(?<![\p{L}\p{N}])@[\p{L}\p{N}][\w-]*/gu) ?? [];
    return /^(?:heading_open|blockquote_open|html_|image)/.test(type) ? type : [];
  });
}

/** The fingerprint of the task's text in a comment's footer. Throws if there is none. */
const inputOf = (body: string) => / · i\w{8} t(\w{8})[^\n]*$/.exec(body)[1];

describe("whatever an analyst says", () => {
  const text = agentText();
  const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength: 3 });
  const verdict: fc.Arbitrary<Verdict> = fc.oneof(
    fc.record({
      verdict: fc.constant("ready"),
      score: fc.constant(1),
      criteria: some(text),
      assumptions: some(text),
    }),
    fc.record({ verdict: fc.constant("invalid"), score: fc.constant(0), reason: text }),
    fc.record({
      verdict: fc.constant("unclear"),
      score: fc.constant(0),
      // Two questions with the same words count as one.
      questions: some(fc.record({ text, suggestion: fc.option(text) })).map((questions) =>
        questions.map((question, at) => ({ ...question, text: `${question.text} q${at}` })),
      ),
    }),
  );

  fuzz(
    "its comment is known again, and holds no structure or mention of the analyst's",
    verdict,
    async (said) => {
      const t = team({ commentLength: 2000 });
      t.add();
      t.minds.analyse = async () => said;
      await t.ba();
      const [comment] = (await t.client.show("1"))?.comments ?? [];
      expect(comment?.kind).toBe(said.verdict === "unclear" ? "questions" : said.verdict);
      expect(structureOf(t.last("1"))).toEqual(said.verdict === "unclear" ? ["heading_open"] : []);
      if (said.verdict === "unclear" && !t.last("1").includes("(Shortened"))
        expect(comment?.questions).toHaveLength(said.questions.length);
      expect(await t.ba()).toMatchObject(FREE);
    },
  );
});

describe.each<[string, Habits]>([
  ["attached", {}],
  ["in the thread", { documents: "none", commentLength: 2000 }],
])("whatever a planner says, in a plan that is %s", (_name, habits) => {
  const prose = fc.array(agentText(40), { minLength: 1, maxLength: 4 }).map((parts) => parts.join("\n"));
  const said = fc.record({
    title: markdown(8),
    overview: prose,
    analysis: prose,
    notes: prose,
    texts: fc.tuple(agentText(), agentText()),
    file: fc.stringMatching(/^[a-z][a-z`*_ ,@<[\]()#&;]{0,8}[a-z`]$/),
  });

  fuzz("nothing approves, and the same sub-tasks are read back and handed over", said, async (words) => {
    const t = team(habits);
    t.add({ title: `Export ${words.title}` });
    const [first, second] = planFor({ criteria: [{ id: "AC-1", text: "" }] }).subtasks as [never, never];
    const plan: Plan = {
      overview: words.overview,
      analysis: words.analysis,
      notes: words.notes,
      subtasks: [
        { ...(first as Plan["subtasks"][0]), text: `${words.texts[0]} one` },
        {
          ...(second as Plan["subtasks"][0]),
          text: `${words.texts[1]} two`,
          files: [{ path: words.file, action: "create" }],
        },
      ],
    };
    t.minds.plan = async () => plan;
    await t.run();
    expect(t.place("1"), t.last("1")).toEqual(PENDING);
    expect(await t.pass()).toMatchObject(FREE);

    const shown = (await t.client.show("1"))?.plan;
    const withoutText = (subtasks: Plan["subtasks"] = []) => subtasks.map(({ text: _text, ...rest }) => rest);
    expect(withoutText(shown?.document?.subtasks)).toEqual(withoutText(plan.subtasks));
    expect(structureOf(shown?.markdown ?? "")).toEqual(Array(9).fill("heading_open"));
    const foreign = t.bodies("1").flatMap(structureOf);
    expect(foreign.filter((type) => type !== "heading_open")).toEqual(["@approve-plan"]);

    t.say("1", "@approve-plan");
    await t.run();
    expect(t.place("1"), t.last("1")).toEqual(PLANNED);
    const { description } = t.card("1").task;
    expect(description).toMatch(
      /\n- \[ \] DEV-1: .*one\n\n### Testing\n- \[ \] TEST-1: .*two \(depends: DEV-1\)$/,
    );
    expect(structureOf(description)).toEqual(Array(3).fill("heading_open"));
  });
});

describe("a plan that is split over comments", () => {
  const pieces = fc.array(fc.tuple(markdown(6), fc.nat(400)), { minLength: 5, maxLength: 14 });

  fuzz("says what the attached plan says", pieces, async (parts) => {
    const analysis = parts
      .map(([text, length], n) => `${text} w${n} ${"long ".repeat(length >> 1)}`)
      .join("");
    const [whole, split] = await Promise.all(
      [{}, { documents: "none", commentLength: 2000 } as const].map(async (habits) => {
        const t = team(habits);
        t.add();
        t.minds.plan = async (brief) => ({ ...planFor(brief), analysis });
        await t.run();
        return (await t.client.show("1"))?.plan;
      }),
    );
    expect(split?.document?.subtasks).toEqual(planFor({ criteria: [{ id: "AC-1", text: "" }] }).subtasks);
    expect(split?.markdown.match(/w\d+|long/g)).toEqual(whole?.markdown.match(/w\d+|long/g));
  });
});

describe("whatever a description says", () => {
  async function planned(description: string) {
    // The scripted analyst writes criteria of its own, and is not allowed to drop the author's.
    fc.pre(listedCriteria(description).length === 0);
    const t = team();
    t.add({ description });
    await t.run();
    expect(t.place("1"), t.last("1")).toEqual(PENDING);
    return t;
  }

  async function approve(t: Team) {
    const offered = inputOf(t.last("1"));
    t.say("1", "@approve-plan");
    await t.run();
    expect(t.place("1"), t.last("1")).toEqual(PLANNED);
    return offered;
  }

  /** Sends a task that was handed over back to the Architect. */
  async function planAgain(t: Team) {
    t.edit("1", { column: "Analyse", tags: ["Ready"] });
    await t.run();
  }

  const withoutOurBlock = markdown().filter((text) => !/Implementation Plan[\s\S]*Branch:/.test(text));

  fuzz(
    "the block is appended, is no change of the requirements, and is found again",
    withoutOurBlock,
    async (text) => {
      const t = await planned(text);
      const before = await approve(t);
      expect(t.card("1").task.description.slice(0, text.length)).toBe(text);

      const ticked = t.card("1").task.description.replace("- [ ] TEST-1: Test", "- [x] TEST-1: Test");
      t.edit("1", { description: ticked });
      await planAgain(t);
      expect(await approve(t)).toBe(before);
      expect(t.card("1").task.description).toBe(ticked);
    },
  );

  fuzz(
    "a new block keeps what people wrote around the old one",
    fc.tuple(withoutOurBlock, withoutOurBlock),
    async ([above, below]) => {
      const t = await planned(above);
      await approve(t);
      t.edit("1", { description: `${t.card("1").task.description}\n\nLater: ${below}` });
      t.minds.plan = async (brief) => {
        const plan = planFor(brief);
        return { ...plan, subtasks: plan.subtasks.map((subtask) => ({ ...subtask, text: "Anew" })) };
      };
      await planAgain(t);
      const before = await approve(t);
      const { description } = t.card("1").task;
      expect(description.slice(0, above.length)).toBe(above);
      expect(description).toContain(`TEST-1: Anew (depends: DEV-1)\n\nLater: ${below}`);
      expect(description).not.toContain("Write the export");
      await planAgain(t);
      expect(inputOf(t.last("1"))).toBe(before);
    },
  );

  const edit = fc.tuple(fragments(25), fc.nat(), fc.constantFrom("", "> ".repeat(120), "- ".repeat(70)));

  fuzz("one more word, anywhere, voids an approval", edit, async ([parts, position, nesting]) => {
    fc.pre(!/Implementation Plan[\s\S]*Branch:/.test(parts.join("")));
    const t = await planned(nesting + parts.join(""));
    t.say("1", "@approve-plan");
    t.edit("1", {
      description: nesting + parts.toSpliced(position % (parts.length + 1), 0, " or never ").join(""),
    });
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
  });

  fuzz("its criteria come out as single, safe lines", markdown(40), async (text) => {
    for (const line of listedCriteria(`## Acceptance criteria\n- ${text}`)) {
      expect(line).toMatch(/^[^\r\n]+$/);
      expect(structureOf(`Text ${line}`)).toEqual([]);
    }
  });
});

describe("whatever a person writes", () => {
  const noCommand = markdown(15).filter((text) => !text.includes("approve-plan"));
  const quoted = (text: string) => text.replace(/^|\r\n?|\n/g, "$&> ");
  const notAssent = fc.oneof(
    noCommand,
    markdown().map((text) => quoted(`${text}\n\n@approve-plan`)),
    markdown().map((text) => `${"`".repeat(999)}\n${text}\n\n@approve-plan`),
    fc.tuple(noCommand, noCommand).map(([before, after]) => `${before} do not @approve-plan ${after}`),
    fc.tuple(noCommand, noCommand).map(([before, after]) => `${before} @approve-plan if it works ${after}`),
  );

  fuzz("only plain assent approves, and at most one pass answers", notAssent, async (text) => {
    const t = await pending();
    t.say("1", text);
    await t.run();
    expect(t.place("1")).not.toContain("Planned");
    expect(await t.pass()).toMatchObject(FREE);
  });

  // A document with another footer is a revision that is yet to be announced.
  const unsigned = markdown(4).filter((text) => !text.includes("joan-agents"));
  const edits = fc.array(fc.tuple(fc.nat(900), fc.nat(12), unsigned), { minLength: 1, maxLength: 3 });

  fuzz("an edited plan is handed over as it reads, or pauses the task", edits, async (changes) => {
    const t = await pending();
    for (const [at, length, text] of changes)
      t.editPlan("1", (plan) => plan.slice(0, at) + text + plan.slice(at + length));
    const subtasks = (await t.client.show("1"))?.plan?.document?.subtasks;
    t.say("1", "@approve-plan");
    await t.run();
    expect(t.place("1")).toContain(subtasks ? "Planned" : "Agents-Paused");
    const handedOver = t.card("1").task.description.match(/(?<=^- \[ \] )[A-Z]+-\d+/gm) ?? [];
    expect(handedOver.toSorted()).toEqual((subtasks ?? []).map(({ id }) => id).toSorted());
    expect(await t.pass()).toMatchObject(FREE);
  });
});
