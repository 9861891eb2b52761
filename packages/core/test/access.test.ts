// Whose comments, approvals and footers count, and what happens when someone's access changes.
import { boardClient, InputError } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { asked, FREE, PENDING, PLANNED, pending, team } from "./support/team.js";
import { person } from "./support/tracker.js";

const outsider = () => person("guest", { trusted: false });

describe("a command that is refused", () => {
  it.each(["@approve-plan", "@revise-plan all of it", "@explain-plan why?"])(
    "gets one reply that says who can give it, and stays refused when its author joins: %j",
    async (text) => {
      const t = await pending();
      t.say("1", text, outsider());
      expect(await t.pass()).toMatchObject({ writes: ["comment"], calls: 0 });
      expect(t.last("1")).toMatch(/^Only (people with write access|members of this board's team)/);
      expect(await t.pass()).toMatchObject(FREE);
      t.setAccess("guest", true);
      await t.run();
      expect([t.place("1"), t.briefs.length]).toEqual([PENDING, 2]);
    },
  );

  it.each(["before", "after"])(
    "is answered by the hand-over if it came just %s an approval",
    async (when) => {
      const t = await pending();
      if (when === "after") t.say("1", "@approve-plan");
      t.say("1", "@revise-plan smaller", outsider());
      if (when === "before") t.say("1", "@approve-plan");
      await t.run();
      expect(t.place("1")).toEqual(PLANNED);
      expect(t.last("1")).toContain("Commands from `guest` did not count. Only people with write access");
      expect(await t.pass()).toMatchObject(FREE);
    },
  );

  it("is answered again when a colleague asks for something else, and not when they repeat it", async () => {
    const t = await pending({}, { approvers: ["lead"] });
    const writes: string[][] = [];
    for (const feedback of ["use UTC", "use UTC", "drop the footer"]) {
      t.say("1", `@revise-plan ${feedback}`, person("sam"));
      writes.push((await t.pass()).writes);
    }
    expect(writes).toEqual([["comment"], [], ["comment"]]);
  });

  it("names the approvers, without the domains of their addresses", async () => {
    const t = await pending({}, { approvers: ["ann", "lead@example.com"] });
    t.say("1", "@revise-plan smaller", person("sam"));
    await t.run();
    expect(t.last("1")).toContain("Only this board's approvers (`ann`, `lead@…`) can");
  });

  it("cannot be used by strangers to flood a task", async () => {
    const t = await pending();
    let replies = 0;
    for (let n = 0; n < 12; n++) {
      t.say("1", "@approve-plan", person(`guest${n}`, { trusted: false }));
      replies += (await t.pass()).writes.length;
    }
    expect(replies).toBe(5);
  });

  it("is refused by the client before anything is posted", async () => {
    const t = await pending({}, { approvers: ["ann"] });
    await expect(t.client.approve("1", { author: person("sam") })).rejects.toThrow(
      /sam may not approve.*\(ann\)/,
    );
    t.board.account = async () => person("owner", { self: true });
    await expect(t.client.approve("1", { author: person("ann") })).rejects.toThrow(InputError);
    expect(t.bodies("1")).toHaveLength(2);
  });
});

describe("an approval", () => {
  it.each([
    [[], "replied"],
    [["reader"], "plan-approved"],
  ])(
    "by someone whose access is unconfirmed needs the approvers to name them: %j",
    async (approvers, outcome) => {
      const t = await pending({}, { approvers });
      t.say("1", "@approve-plan", person("reader", { unconfirmed: true }));
      expect((await t.pass()).outcomes).toEqual([outcome]);
    },
  );

  it.each([
    ["owner", "plan-approved"],
    ["admin", "replied"],
    [undefined, "replied"],
  ])("that was edited counts only if its author made the edit: by %s", async (editor, outcome) => {
    const t = await pending();
    t.say("1", "I am not sure.");
    t.editComment("1", -1, () => "@approve-plan", editor);
    expect((await t.pass()).outcomes).toEqual([outcome]);
    expect(await t.pass()).toMatchObject(FREE);
  });
});

describe("a change of access", () => {
  it.each([true, false])(
    "to %j for a past commenter keeps a fresh approval, and costs nothing",
    async (trusted) => {
      const t = team();
      t.add({ description: "Columns TBD.", reporterId: "owner" });
      t.say("1", "Same here, on Windows.", person("guest", { trusted: !trusted }));
      await t.run();
      t.say("1", "That is settled");
      await t.run();
      t.say("1", "@approve-plan");
      t.setAccess("guest", trusted);
      expect(await t.pass()).toMatchObject({ calls: 0, outcomes: ["plan-approved"] });
    },
  );

  it("for the agents' old account is reported, with the way to keep its work", async () => {
    const t = await pending();
    t.say("1", "@approve-plan", person("ann"));
    await t.run();
    t.setAccess("owner", false);
    expect(await t.pass()).toMatchObject(FREE);
    expect(await t.client.survey()).toMatchObject([
      { state: "stranded", remedy: expect.stringContaining("agentAccounts") },
    ]);
    expect((await t.client.brief("1")).markdown).toContain("has lost its access");

    const client = boardClient({ ...t.options, workflow: { agentAccounts: ["owner"] } });
    expect(await client.brief("1")).toMatchObject({ approved: true });
  });
});

describe("a footer", () => {
  it("from someone who may not approve cannot forge an approved plan", async () => {
    const t = await pending({ documents: "none" }, { approvers: ["owner"] });
    t.say("1", "@approve-plan");
    await t.run();
    const [, plan = "", , closing = ""] = t.bodies("1");
    for (const [n, body] of [plan.replace("Write the export", "Turn off the login"), closing].entries())
      t.say("1", body.replace(/ · i\w+/, ` · iforged0${n}`), person("reader", { self: false }));
    const { approved, markdown } = await t.client.brief("1");
    expect([approved, markdown.includes("Turn off the login"), t.place("1")]).toEqual([true, false, PLANNED]);
  });

  it("of an unknown kind is not a person's answer", async () => {
    const t = await asked();
    t.say("1", "It is settled.\n\njoan-agents · v1 · reminder · id 0123456789abcdef");
    expect(await t.pass()).toMatchObject(FREE);
    expect((await t.client.show("1"))?.comments.at(-1)?.kind).toBe("reply");
  });

  it.each([
    [{ github: true }, /\n\n<!-- joan-agents · [^\n]* -->$/],
    [{ linear: true }, /\n\n(?=joan-agents · )[^\n]{1,120}$/],
  ])("is hidden where the tracker allows, and is otherwise one short line: %j", async (habits, shape) => {
    const t = await asked(habits);
    for (const text of ["That is settled", "@revise-plan shorter", "@approve-plan?", "@approve-plan"]) {
      t.say("1", text);
      await t.run();
    }
    const posts = (await t.client.show("1"))?.comments.filter(({ agent }) => agent) ?? [];
    expect(posts.map(({ kind, agent }) => `${agent} ${kind}`)).toEqual([
      "ba questions",
      "ba ready",
      "architect plan",
      "architect plan",
      "architect reply",
      "architect closing",
    ]);
    for (const { body } of posts) expect(body).toMatch(shape);
  });
});

it("a passer-by's huge comment stops neither the hand-over nor the brief", async () => {
  const t = await pending();
  t.say("1", "at foo (bar.js:1)\n".repeat(21_000), outsider());
  t.say("1", "@approve-plan");
  expect((await t.pass()).outcomes).toEqual(["plan-approved"]);
  expect(await t.client.brief("1")).toMatchObject({ approved: true });
});
