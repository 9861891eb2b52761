import { memoryBoard } from "@joan-agents/board-memory";
import { diagnose, suggestOnlyTag } from "@joan-agents/core";
import { expect, it } from "vitest";
import { asked } from "./support/team.js";
import { person } from "./support/tracker.js";

it("reports a check that throws, and still runs the others", async () => {
  const cause = new Error("No licence.");
  const board = { ...memoryBoard(), hidesAuthorIds: true };
  const { ok, checks } = await diagnose({
    board,
    workflow: { approvers: ["kim"] },
    checks: [() => Promise.reject(cause)],
  });
  expect(ok).toBe(false);
  expect(checks.filter(({ level }) => level === "error")).toMatchObject([
    { message: "No licence.", cause },
    { message: expect.stringContaining("nobody can approve") },
  ]);
});

it("warns of work in flight that the onlyTag hides", async () => {
  const { board, client } = await asked();
  await client.add({ title: "Other" }).then(({ id }) => client.edit(id, { addTags: ["ours"] }));
  const { ok, checks } = await diagnose({ board, workflow: { onlyTag: "ours" } });
  expect(ok).toBe(true);
  expect(checks.map(({ message }) => message).join("\n")).toMatch(/1 task in flight without the tag ours/);
});

it("does not warn of the work of a config with another onlyTag", async () => {
  const { board, client } = await asked();
  const inFlight = async () =>
    (await diagnose({ board, workflow: { onlyTag: "api" } })).checks.find(({ message }) =>
      /in flight/.test(message),
    );
  await client.edit((await client.list())[0].id, { addTags: ["web"] });
  expect(await inFlight()).toMatchObject({ level: "warning" });
  await client.add({ title: "Other" }).then(({ id }) => client.edit(id, { addTags: ["api"] }));
  expect(await inFlight()).toMatchObject({ level: "ok", message: expect.stringContaining("another config") });
});

it("suggests an onlyTag only for a backlog that agents have not met", async () => {
  const { board } = await asked();
  expect(await suggestOnlyTag(memoryBoard())).toBeNull();
  expect(await suggestOnlyTag(board)).toBe("joan-agents");
  expect(await suggestOnlyTag(board, { isNew: false })).toBeNull();
});

it("warns of two labels for one tag, and of approvers by e-mail where authors have none", async () => {
  const t = await asked();
  const warnings = async () => {
    const { checks } = await diagnose({ board: t.board, workflow: { approvers: ["kim@example.com"] } });
    return checks.flatMap(({ level, message }) => (level === "warning" ? message : [])).join("\n");
  };
  expect(await warnings()).toContain("names kim@example.com by e-mail");
  expect(await warnings()).not.toContain("each match");

  t.say("1", "Hello", person("kim", { email: "kim@example.com" }));
  t.tag("1", "needs clarification");
  expect(await warnings()).toContain('"Needs-Clarification" and "needs clarification" each match');
  expect(await warnings()).not.toContain("by e-mail");
});
