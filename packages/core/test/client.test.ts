import { boardClient, InputError } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { asked, FREE, PENDING, pending, planFor, READY, team } from "./support/team.js";

describe("the board client", () => {
  it("creates what the board lacks, once", async () => {
    const { client } = team({}, { columns: { analyse: "Triage" }, onlyTag: "agents" });
    expect(await client.setUp()).toEqual({
      columns: ["Triage"],
      tags: [
        "Ready",
        "Needs-Clarification",
        "Invalid",
        "Plan-Pending-Approval",
        "Planned",
        "Agents-Paused",
        "agents",
      ],
    });
    expect(await client.setUp()).toEqual({ columns: [], tags: [] });
    expect(await client.add({ title: "New" })).toMatchObject({ column: "To Do", tags: ["agents"] });
  });

  it("checks an edit before it writes any of it", async () => {
    const t = await asked();
    await expect(t.client.edit("1", { title: "Lost?", column: "Nowhere" })).rejects.toThrow(
      /Its columns are: To Do, /,
    );
    await expect(t.client.comment("1", "x".repeat(10_001))).rejects.toThrow(InputError);
    await expect(t.client.comment("9", "Hello")).rejects.toThrow(/no task "9"/);
    expect(t.card("1").task.title).not.toBe("Lost?");

    await t.client.edit("1", { column: "done", addTags: ["new"], removeTags: ["needs clarification"] });
    expect(t.place("1")).toEqual(["Done", "new"]);
    expect(await t.client.list({ column: "DONE", tag: "New" })).toHaveLength(1);
    expect(await t.client.list({ tag: "Needs-Clarification" })).toEqual([]);
  });

  it("finds a tag that the board does not describe, and says that it cannot remove it", async () => {
    const t = await asked();
    t.card("1").task.tags.push("org-wide");
    expect(await t.client.list({ tag: "org-wide" })).toHaveLength(1);
    await expect(t.client.edit("1", { removeTags: ["org-wide"] })).rejects.toThrow(/in the tracker itself/);
  });

  it("closes a task, or says that the board cannot", async () => {
    const { board } = await asked();
    const closed: string[] = [];
    const client = boardClient({ board: { ...board, closeTask: async (id) => void closed.push(id) } });
    await client.closeTask("1");
    await expect(client.closeTask("9")).rejects.toThrow(/no task "9"/);
    expect(closed).toEqual(["1"]);
    const unable = boardClient({ board: { ...board, closeTask: undefined } });
    await expect(unable.closeTask("1")).rejects.toThrow(/cannot close tasks/);
  });

  it("says where each task stands, and since when", async () => {
    const t = await pending();
    t.add({ description: "TBD" });
    await t.run();
    t.add();
    await t.client.setPaused(t.add(), true);
    const statuses = await t.client.survey();
    expect(statuses.map(({ state }) => state)).toEqual([
      "to-analyse",
      "paused",
      "needs-review",
      "needs-answer",
    ]);
    expect(statuses[2]?.since).toBe(t.card("1").comments.at(-1)?.createdAt);
  });

  it("approves only the revision that was shown", async () => {
    const t = await pending();
    const shown = async () => ({ revision: (await t.client.show("1"))?.plan?.revision });
    for (const change of [
      () => t.client.revise("1", "more").then(() => t.run()),
      () => t.editPlan("1", (plan) => plan.replace("Write", "Drop")),
    ]) {
      const before = await shown();
      await change();
      expect(await t.client.approve("1", before)).toBe(false);
    }
    expect(await t.client.approve("1", await shown())).toBe(true);
    expect((await t.pass()).outcomes).toEqual(["plan-approved"]);
  });

  it("takes a judgement from outside through the same checks and writes", async () => {
    const t = team();
    t.add();
    const base = async () => ({ version: (await t.client.assignment("1"))?.version ?? "", method: "client" });
    const stale = await base();
    t.say("1", "One more thing");
    expect(await t.client.submit("1", { ...stale, verdict: READY })).toEqual({ status: "stale" });
    expect(await t.client.submit("1", { ...(await base()), verdict: { verdict: "yes" } })).toMatchObject({
      status: "faulty",
    });
    expect(await t.client.submit("1", { ...(await base()), verdict: READY })).toMatchObject({
      result: { outcome: "ready" },
    });

    const { repository } = t;
    expect(
      await t.client.submit("1", { ...(await base()), repository, plan: planFor({ criteria: [] }) }),
    ).toEqual({
      status: "faulty",
      faults: ["No sub-task covers AC-1: One row for each invoice"],
    });
    const plan = planFor({ criteria: [{ id: "AC-1", text: "" }] });
    expect(await t.client.submit("1", { ...(await base()), repository, plan })).toMatchObject({
      status: "accepted",
    });
    expect(t.place("1")).toEqual(PENDING);
    expect(await t.client.assignment("1")).toBeUndefined();
    expect(await t.pass()).toMatchObject(FREE);
  });
});
