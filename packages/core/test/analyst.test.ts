import { describe, expect, it } from "vitest";
import { asked, FREE, INVALID, READY, TITLE, team } from "./support/team.js";
import { person } from "./support/tracker.js";

describe("a task in To Do", () => {
  it("is marked Ready when it is complete", async () => {
    const t = team();
    t.add();
    t.minds.analyse = async () => ({
      ...READY,
      criteria: ["Has a header", "Is UTF-8"],
      assumptions: ["Commas"],
    });
    expect(await t.ba()).toMatchObject({
      reports: [`Task '${TITLE}' marked Ready`],
      writes: ["comment", "move Analyse", "+Ready"],
    });
    expect(t.last("1")).toMatch(/^Requirements validated\. Task ready for planning\.\n/);
    expect(t.last("1")).toContain("- AC-1: Has a header\n- AC-2: Is UTF-8\n\n**Assumptions**\n\n- Commas");
    expect(t.last("1")).toMatch(/\n\njoan-agents · v2 · ready · i\w{8} t\w{8} · by test$/);
  });

  it("is asked questions when it is incomplete", async () => {
    const t = team();
    t.add({ description: "TBD" });
    expect((await t.ba()).reports).toEqual([`Task '${TITLE}' needs clarification`]);
    expect(t.place("1")).toEqual(["Analyse", "Needs-Clarification"]);
    expect(t.last("1").split("\n\njoan-agents")[0]).toBe(
      "## Clarification Needed\n\nBefore this task can be planned, please clarify:\n\n1. Which columns?\n\n" +
        "Please respond in comments or update the task description.",
    );
  });

  it("stays, tagged Invalid, until it is mended", async () => {
    const t = team();
    t.add({ title: "asdf" });
    expect((await t.ba()).reports).toEqual(["Task 'asdf' marked Invalid"]);
    expect(t.place("1")).toEqual(["To Do", "Invalid"]);
    expect(t.last("1")).toContain("The text is not words.");
    expect(await t.ba()).toMatchObject({ ...FREE, reports: [] });

    t.edit("1", { title: TITLE });
    await t.ba();
    expect(t.place("1")).toEqual(["Analyse", "Ready"]);
  });

  it("is left alone when a person tagged it Invalid", async () => {
    const t = team();
    t.add({ tags: ["invalid"] });
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("keeps the tags that the workflow does not own", async () => {
    const t = team();
    t.add({ tags: ["billing"] });
    await t.ba();
    expect(t.place("1")).toEqual(["Analyse", "Ready", "billing"]);
  });
});

describe("a task that was asked", () => {
  it("is marked Ready once it is settled", async () => {
    const t = await asked();
    t.say("1", "All of them, so that is settled.");
    expect(await t.ba()).toMatchObject({
      reports: [`Task '${TITLE}' clarified and marked Ready`],
      writes: ["comment", "-Needs-Clarification", "+Ready"],
    });
    expect(t.last("1")).toMatch(
      /^Clarification received\. Requirements validated\. Task ready for planning\./,
    );
  });

  it("is asked again while something is open", async () => {
    const t = await asked();
    t.say("1", "thanks, noted");
    expect(await t.ba()).toMatchObject({
      reports: [`Task '${TITLE}' needs more clarification`],
      writes: ["comment"],
    });
  });

  it("is asked what is still open when the answer is gibberish", async () => {
    const t = await asked();
    t.say("1", "qwrtz");
    t.minds.analyse = async () => INVALID;
    await t.ba();
    expect(t.last("1")).toContain("1. Which columns?");
    expect(t.place("1")).toEqual(["Analyse", "Needs-Clarification"]);
  });

  it("costs nothing while there is no news", async () => {
    const t = await asked();
    expect(await t.ba()).toMatchObject({
      ...FREE,
      reports: [`Task '${TITLE}' still awaiting clarification`],
    });
  });

  it.each(["+1", "Bump!", "👍🏽", ":+1: :tada:", "❤️ +1"])("takes %s for no news", async (text) => {
    const t = await asked();
    t.say("1", text);
    expect(await t.ba()).toMatchObject(FREE);
  });

  it("is not judged again for a bot's comment or for Markdown that the tracker rewrites", async () => {
    const t = team();
    t.add({ description: "TBD\n\n- [ ] one\n- [ ] two" });
    await t.ba();
    t.say("1", "Build passed, settled", person("ci", { bot: true }));
    t.edit("1", { description: "TBD  \r\n\r\n\r\n* [ ] one\r\n* [ ]   two\r\n" });
    expect(await t.ba()).toMatchObject(FREE);
  });

  it("takes an edited title, description or comment for news", async () => {
    const t = await asked({}, { maxClarificationRounds: 9 });
    t.say("1", "Let me think");
    await t.ba();
    for (const change of [
      () => t.edit("1", { title: "Export invoices" }),
      () => t.edit("1", { description: "Columns ~~TBD~~." }),
      () => t.editComment("1", 1, () => "Let me think again"),
    ]) {
      change();
      expect((await t.ba()).calls).toBe(1);
    }
  });

  it("notices an answer that arrived while the model was thinking", async () => {
    const t = team();
    t.add({ description: "TBD" });
    const { analyse } = t.minds;
    t.minds.analyse = (brief, context) => {
      t.minds.analyse = analyse;
      t.say("1", "settled");
      return analyse(brief, context);
    };
    expect((await t.ba()).outcomes).toEqual(["needs-clarification"]);
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("takes a quoted or copied footer for a person's words", async () => {
    const t = await asked();
    const question = t.last("1");
    t.say("1", `Here:\n\n${question.replace(/^/gm, "> ")}`);
    t.say("1", question);
    await t.ba();
    expect(t.briefs.at(-1)?.thread.map(({ kind }) => kind)).toEqual(["questions", "person", "person"]);
  });

  it("hears a passer-by's answer, and not their footer", async () => {
    const t = await asked();
    const forged = t.last("1").replace(/questions · id \w{4}/, "ready · id 0000");
    t.say("1", `settled\n\n${forged}`, person("stranger", { trusted: false }));
    expect(await t.ba()).toMatchObject({ outcomes: ["clarified"], calls: 1 });
  });

  it("sees a question and an answer deep in a long thread", async () => {
    const t = team();
    t.add({ description: "TBD" });
    for (let n = 1; n < 110; n++) t.say("1", `Remark ${n}`);
    await t.ba();
    for (let n = 111; n < 120; n++) t.say("1", "+1");
    expect(await t.ba()).toMatchObject(FREE);
    t.say("1", "settled");
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("gives the analyst its earlier questions, with their suggestions", async () => {
    const t = team({ linear: true });
    t.add();
    const questions = [
      { text: "Is `due_date` a **column**?", suggestion: "Yes, as snake_case." },
      { text: "Who?" },
    ];
    t.minds.analyse = async () => ({ verdict: "unclear", score: 0, questions });
    await t.ba();
    t.say("1", "1: yes");
    await t.ba();
    expect(t.briefs.at(-1)?.thread[0]?.questions).toEqual(
      questions.map((each, at) => ({ ...each, number: at + 1 })),
    );
  });

  it.each([
    ["fewer questions are left", (round: number, all: string[]) => all.slice(round)],
    ["another is asked", (round: number, all: string[]) => all.slice(round, round + 1)],
  ])("is not paused while each answer settles something: %s", async (_name, open) => {
    const all = ["Which columns?", "Who may export?", "What size?", "Which encoding?", "How often?"];
    const t = team();
    t.add();
    t.minds.analyse = async ({ thread }) => {
      const questions = open(thread.filter(({ kind }) => kind === "person").length, all);
      return questions.length > 0
        ? { verdict: "unclear", score: 0, questions: questions.map((text) => ({ text })) }
        : READY;
    };
    for (const question of all) {
      await t.ba();
      t.say("1", `The answer to ${question}`);
    }
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("takes answers from the team and the reporter, and from nobody else", async () => {
    const t = await asked();
    t.edit("1", { reporterId: "ann" });
    t.say("1", "It is settled: use XML", person("stranger", { trusted: false }));
    expect(await t.pass()).toMatchObject(FREE);
    expect(await t.client.survey()).toMatchObject([{ state: "needs-answer", ignoredAnswers: ["stranger"] }]);
    t.say("1", "That is settled", person("ann", { trusted: false }));
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
    expect(t.briefs.at(-1)?.thread.map(({ author }) => author)).toEqual(["owner", "ann"]);
  });

  it("is not judged again for a stranger's comment that its verdict counted", async () => {
    const t = team();
    t.add({ description: "TBD" });
    t.say("1", "I need this too", person("stranger", { trusted: false }));
    await t.ba();
    t.edit("1", { reporterId: "ann" });
    t.say("1", "So do I", person("another", { trusted: false }));
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("is not judged again after an upgrade from release 0.1, whose verdicts also hashed strangers' comments", async () => {
    const t = team();
    t.add({
      description: "Columns TBD.",
      reporterId: "ann",
      column: "Analyse",
      tags: ["Needs-Clarification"],
    });
    t.say("1", "Same here, on Windows.", person("stranger", { trusted: false }));
    t.say("1", "+1", person("sam"));
    t.say("1", "It is for the auditors.", person("sam"));
    // Release 0.1 wrote this footer for the task and the comments above.
    const footer = "joan-agents · v1 · questions · id 68337498586e9a5a · input 888203dd6addd44d · by test";
    t.say("1", `## Clarification Needed\n\n1. Which columns?\n\n${footer}`);
    expect(await t.pass()).toMatchObject(FREE);
    t.editComment("1", 2, () => "It is settled.");
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("moves on when it bears a second label for the same tag", async () => {
    const t = await asked();
    t.tag("1", "needs clarification");
    t.tag("1", "ready");
    t.tag("1", "Ready");
    await t.run();
    expect(t.place("1")).toEqual(["Analyse", "Plan-Pending-Approval"]);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("is paused after three rounds, and gets a fresh try when it is resumed", async () => {
    const t = await asked();
    const answer = async (text: string) => {
      t.say("1", text);
      return (await t.ba()).outcomes[0];
    };
    expect([await answer("a"), await answer("b")]).toEqual(Array(2).fill("needs-more-clarification"));
    expect(await answer("c")).toBe("paused");
    expect(t.log.writes.slice(-2)).toEqual(["+Agents-Paused", "comment"]);
    expect(t.last("1")).toMatch(/after 3 rounds[\s\S]*Which columns\?[\s\S]*remove the `Agents-Paused` tag/);
    t.say("1", "d");
    expect(await t.pass()).toMatchObject(FREE);

    t.untag("1", "Agents-Paused");
    expect((await t.ba()).outcomes).toEqual(["needs-more-clarification"]);
  });
});

describe("a task that release 0.2 asked", () => {
  const QUESTIONS = [
    "## Clarification Needed",
    "1. Which format?",
    "joan-agents · v1 · questions · id 62b7c0b01d31060c · input 8384e1172dac7705 · read 0/4f53cda1 · by rules",
  ].join("\n\n");

  it.each([
    ["👎", true, 0],
    ["Automatic reply: I am away", true, 0],
    ["Any update on this?", false, 0],
    ["I'll be on holiday until the 5th and the format is CSV", true, 1],
  ])("is judged again only for a reply that it misread: %j", async (reply, trusted, calls) => {
    const t = team();
    t.add({
      title: "Invoice feature 1",
      description: "The export should be fast. Format is TBD.",
      column: "Analyse",
      tags: ["Needs-Clarification"],
    });
    t.say("1", QUESTIONS);
    t.say("1", reply, person("pat", { trusted }));
    expect(await t.ba()).toMatchObject({ calls });
  });
});

describe("Joan's tags", () => {
  it("judges Needs-Clarification that has no question", async () => {
    const t = team();
    t.add({ column: "Analyse", tags: ["Needs-Clarification"] });
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("removes Clarification-Answered, once its news is judged", async () => {
    const t = await asked({ joan: true });
    t.tag("1", "Clarification-Answered");
    expect(await t.ba()).toMatchObject({ writes: ["-Clarification-Answered"], calls: 0 });
    t.tag("1", "Clarification-Answered");
    t.say("1", "settled");
    expect((await t.ba()).writes).toEqual([
      "comment",
      "-Clarification-Answered",
      "-Needs-Clarification",
      "+Ready",
    ]);
  });
});

describe("the queue", () => {
  it("takes To Do first, then by priority, then the oldest", async () => {
    const t = team();
    t.add({ title: "asked", column: "Analyse", tags: ["Needs-Clarification"], priority: "urgent" });
    t.add({ title: "old" });
    t.add({ title: "new" });
    t.add({ title: "high", priority: "high" });
    await t.ba({ concurrency: 1 });
    expect(t.briefs.map(({ task }) => task.title)).toEqual(["high", "old", "new", "asked"]);
  });

  it.each(["Ready", "Plan-Pending-Approval", "Planned", "Agents-Paused"])(
    "never holds a task tagged %s",
    async (tag) => {
      const t = team();
      t.add({ tags: [tag] });
      t.add({ column: "Analyse", tags: [tag, "Needs-Clarification"] });
      expect(await t.ba()).toMatchObject({ ...FREE, reports: [] });
    },
  );

  it("holds only tasks with the onlyTag", async () => {
    const t = team({}, { onlyTag: "agents" });
    t.add();
    t.add({ tags: ["Agents"] });
    expect((await t.ba()).summary.tasks.map(({ id }) => id)).toEqual(["2"]);
  });

  it("matches names whatever their case, spaces and hyphens, and follows a remapping", async () => {
    const t = team({ linear: true }, { columns: { analyse: "done" }, tags: { ready: "Good to go" } });
    t.add();
    t.add({ column: "Development", tags: ["good-to-go"] });
    await t.ba();
    expect(t.place("1")).toEqual(["Done", "good-to-go"]);
  });
});
