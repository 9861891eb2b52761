import type { PlanBrief } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { FREE, PENDING, PLANNED, pending, planFor, TITLE, team } from "./support/team.js";
import { person } from "./support/tracker.js";

const OPENING = /^Plan ready for review\. Approve with @approve-plan mention\./;
const lastBrief = (t: ReturnType<typeof team>) => t.briefs.at(-1) as PlanBrief;

describe("a Ready task", () => {
  it("gets a plan: document, comment, tags off, tag on", async () => {
    const t = team();
    t.add({ column: "Analyse", tags: ["Ready", "Needs-Clarification"] });
    expect(await t.architect()).toMatchObject({
      reports: [`Created plan for '${TITLE}', awaiting approval`],
      writes: ["document", "comment", "-Needs-Clarification", "-Ready", "+Plan-Pending-Approval"],
    });
    expect(t.last("1")).toMatch(OPENING);
    for (const part of ["Add a CSV export.", "TEST-1: Test the export (depends: DEV-1)", "`plan-1.md`"]) {
      expect(t.last("1")).toContain(part);
    }
  });

  it("is written in the plan format, and has its comment's footer with the plan's items", async () => {
    const t = await pending();
    expect(t.card("1").document?.content).toMatch(/ mb\w+-c\w+-d1\w+-t1\w+ /);
    expect(
      t.card("1").document?.content.replace(/ mb\S+/, ""),
    ).toBe(`# Implementation Plan: Export invoices as CSV

## Overview
Add a CSV export.

### Acceptance criteria
- AC-1: One row for each invoice

## Architecture Analysis
Invoices live in \`src/invoices.ts\`.

## Sub-Tasks

### Development (execute first)
- [ ] DEV-1: Write the export
  - Change: \`src/invoices.ts\`
  - Covers: AC-1

### Testing (execute last)
- [ ] TEST-1: Test the export (depends: DEV-1)
  - New: \`test/export.test.ts\`

## Branch Name
\`feature/export-invoices-as-csv\`

## Execution Notes
Run \`npm test\`.

Planned against commit \`0123456789abcdef0123456789abcdef01234567\`.

${t.last("1").split("\n").at(-1)}
`);
  });

  it("is planned against the criteria that the description lists, when a person tagged it", async () => {
    const t = team();
    t.add({
      column: "Analyse",
      tags: ["Ready"],
      description: "Acceptance criteria:\n- [ ] Has a header\n- Is UTF-8",
    });
    await t.architect();
    expect(lastBrief(t).criteria).toEqual([
      { id: "AC-1", text: "Has a header" },
      { id: "AC-2", text: "Is UTF-8" },
    ]);
  });

  it("is paused, with no filler, when the plan has faults", async () => {
    const t = team();
    t.add();
    t.minds.plan = async () => planFor({ criteria: [] });
    await t.run();
    expect(t.place("1")).toEqual(["Analyse", "Agents-Paused", "Ready"]);
    expect(t.last("1")).toContain("No sub-task covers AC-1");
    expect(t.card("1").document).toBeUndefined();
  });
});

describe("a pending plan", () => {
  it("waits for free through ten passes on a shared account, and then hears the reviewer", async () => {
    const t = await pending();
    for (let n = 0; n < 10; n++) {
      expect(await t.pass()).toMatchObject({
        ...FREE,
        reports: [`Task '${TITLE}' still awaiting @approve-plan`],
      });
    }
    t.say("1", "@approve-plan");
    expect((await t.pass()).outcomes).toEqual(["plan-approved"]);
  });

  it("costs one listing on a board that brings threads along", async () => {
    const t = await pending({ linear: true });
    t.log.reads.length = 0;
    await t.pass();
    expect(t.log.reads).toEqual(["describe", "listTasks"]);
  });

  it("is revised on @revise-plan, with the earlier plan and the feedback", async () => {
    const t = await pending();
    t.say("1", "Semicolons matter here.");
    t.say("1", "@revise-plan use semicolons");
    expect(await t.pass()).toMatchObject({
      reports: [`Revised plan for '${TITLE}', awaiting approval`],
      writes: ["document", "document", "comment"],
    });
    expect(lastBrief(t).revision).toMatchObject({
      plan: { branch: "feature/export-invoices-as-csv", overview: "Add a CSV export." },
      feedback: [{ text: "Semicolons matter here." }, { text: "@revise-plan use semicolons" }],
      requirementsChanged: false,
    });
    expect(t.last("1")).toMatch(/mention\.\n\n\*\*What changed:\*\* Took in the feedback\./);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("is revised, not handed over, when the description changes after the approval", async () => {
    const t = await pending();
    t.say("1", "@approve-plan");
    t.edit("1", { title: "Export as TSV", description: "## Acceptance criteria\n- Uses tabs" });
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(lastBrief(t)).toMatchObject({
      criteria: [{ text: "Uses tabs" }],
      revision: { requirementsChanged: true },
    });
    expect(t.last("1")).toContain("`feature/export-invoices-as-csv`");
    expect(await t.pass()).toMatchObject({ ...FREE, outcomes: ["awaiting-approval"] });
  });

  it("is revised on Plan-Rejected only once there is a comment to go by", async () => {
    const t = await pending({ joan: true });
    t.tag("1", "Plan-Rejected");
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "Too broad.");
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(t.place("1")).toEqual(PENDING);
  });

  it("keeps feedback that is posted while the model thinks", async () => {
    const t = await pending();
    t.say("1", "@revise-plan first");
    t.minds.plan = async (brief) => {
      if (t.briefs.length === 3) t.say("1", "@revise-plan second");
      return planFor(brief);
    };
    await t.pass();
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(lastBrief(t).revision?.feedback.map(({ text }) => text)).toEqual(["@revise-plan second"]);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("does not revise again when the last comment that it saw is deleted", async () => {
    const t = await pending();
    t.say("1", "@revise-plan first");
    t.say("1", "by the way");
    await t.pass();
    t.card("1").comments.splice(3, 1);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("is paused after five revisions, and revised again when it is resumed", async () => {
    const t = await pending();
    const outcomes = [];
    for (let n = 1; n <= 6; n++) {
      t.say("1", `@revise-plan ${n}`);
      outcomes.push(...(await t.pass()).outcomes);
    }
    expect(outcomes).toEqual([...Array(5).fill("plan-revised"), "paused"]);
    t.untag("1", "Agents-Paused");
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
  });

  it("is announced first when its comment is missing, so an approval of the last revision does not carry over", async () => {
    const t = await pending();
    t.say("1", "@revise-plan more");
    await t.pass();
    const [announcement] = t.card("1").comments.splice(-1);
    t.say("1", "@approve-plan");
    expect(await t.pass()).toMatchObject({ writes: ["comment"], calls: 0 });
    expect(t.last("1")).toBe(announcement?.body);
    expect(await t.pass()).toMatchObject(FREE);
  });
});

describe("the hand-over", () => {
  const BLOCK = `---

## Implementation Plan

**Branch:** \`feature/export-invoices-as-csv\`

### Development
- [ ] DEV-1: Write the export

### Testing
- [ ] TEST-1: Test the export (depends: DEV-1)`;

  it("writes the description, tags off, tag on, the move, and the comment", async () => {
    const t = await pending();
    t.say("1", "@approve-plan", person("reviewer"));
    expect(await t.pass()).toMatchObject({
      reports: [`Approved plan for '${TITLE}', moved to Development`],
      writes: ["description", "-Plan-Pending-Approval", "+Planned", "move Development", "comment"],
      calls: 0,
    });
    expect(t.card("1").task.description).toBe(`Finance needs it.\n\n${BLOCK}`);
    expect(t.last("1")).toMatch(/^Plan approved\. Task ready for implementation\.\n\nApproved by reviewer\./);
    expect(await t.pass()).toMatchObject({ ...FREE, reports: [] });
  });

  it.each([
    ["CRLF and trailing spaces", "One  \r\n\r\ntwo \t\r\n"],
    ["an unclosed fence", "Log:\n```\nboom"],
    ["a heading like ours", "---\n\n## Implementation Plan\n\nMy own idea.\n\n- [ ] DEV-1: mine"],
    ["nothing", ""],
  ])("leaves every byte of a description with %s", async (_name, description) => {
    const t = team();
    t.add({ description });
    await t.run();
    t.say("1", "@approve-plan");
    await t.run();
    const after = t.card("1").task.description;
    expect([after.startsWith(description), after.endsWith(BLOCK)]).toEqual([true, true]);
    t.card("1").comments.pop();
    expect((await t.pass()).writes).toEqual(["comment"]);
  });

  it("replaces its block, and keeps ticks and what people wrote in and after it", async () => {
    const t = await pending();
    t.say("1", "@approve-plan");
    await t.run();
    const worked = BLOCK.replace(
      "[ ] DEV-1: Write the export",
      "[x] DEV-1: Write the export\n- [ ] Ask legal",
    );
    const description = `Finance needs it.\n\n${worked}\nSee the wiki.\n\n## Notes\nKeep me.`;
    t.edit("1", { column: "Analyse", tags: ["Ready"], description });
    await t.run();
    t.editPlan("1", (plan) => plan.replace("Test the export", "Test it well"));
    t.say("1", "@approve-plan");
    await t.run();
    const after = t.card("1").task.description;
    expect(after.match(/## Implementation Plan/g)).toHaveLength(1);
    for (const kept of [
      "- [x] DEV-1",
      "TEST-1: Test it well",
      "- [ ] Ask legal",
      "See the wiki.",
      "## Notes\nKeep me.",
    ]) {
      expect(after).toContain(kept);
    }
  });

  it("names planned files that have changed or gone", async () => {
    for (const [change, words] of [
      [{ changed: ["src/invoices.ts"] }, "`src/invoices.ts` has changed"],
      [{ files: [] }, "`src/invoices.ts` is gone"],
    ] as const) {
      const t = await pending();
      Object.assign(t.repo, change);
      t.say("1", "@approve-plan");
      await t.run();
      expect(t.last("1")).toContain(words);
      expect(t.last("1")).not.toContain("export.test.ts");
    }
  });

  it("pauses the task when the description has no room", async () => {
    const t = await pending({ descriptionLength: 50 });
    t.say("1", "@approve-plan");
    expect((await t.pass()).outcomes).toEqual(["paused"]);
    expect(t.card("1").task.description).toBe("Finance needs it.");
  });

  it("goes back under review when it stopped before the move and the approval is taken back", async () => {
    const t = await pending({ joan: true });
    t.say("1", "@approve-plan");
    t.untag("1", "Plan-Pending-Approval");
    t.tag("1", "Planned");
    t.say("1", "@revise-plan wait");
    await t.run();
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(t.place("1")).toEqual(PENDING);
  });

  it("is finished when Joan's backend has moved the task itself", async () => {
    const t = await pending({ joan: true });
    t.tag("1", "Plan-Approved");
    expect(t.place("1")).toEqual(PLANNED);
    expect((await t.pass()).writes).toEqual(["description", "comment"]);
  });

  it.each([
    ["the requirements changed", {}, { description: "Something else" }],
    ["no approver approved", { approvers: ["lead"] }, {}],
  ])("is left for the doctor when Joan moved the task and %s", async (_name, workflow, edit) => {
    const t = await pending({ joan: true }, workflow);
    t.tag("1", "Plan-Approved");
    t.edit("1", edit);
    expect(await t.pass()).toMatchObject(FREE);
    expect(await t.client.survey()).toMatchObject([{ state: "stranded", remedy: expect.any(String) }]);
  });
});

describe.each(["none", "write-only"] as const)("a board whose documents are %s", (documents) => {
  it("gets the whole plan in one comment, and is handed over from there", async () => {
    const t = await pending({ documents });
    expect(t.last("1")).toMatch(OPENING);
    expect(t.last("1")).toContain("## Architecture Analysis");
    t.editComment("1", -1, (body) => body.replace("Write the export", "Stream the export"));
    t.say("1", "@approve-plan");
    await t.run();
    expect(t.card("1").task.description).toContain("DEV-1: Stream the export");
  });

  it("gets no plan with a sub-task that its comments would cut", async () => {
    const t = team({ documents, commentLength: 2000 });
    t.add();
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      return { ...plan, subtasks: plan.subtasks.map((subtask) => ({ ...subtask, text: "@a ".repeat(333) })) };
    };
    expect((await t.pass()).outcomes).toEqual(["ready", "paused"]);
    expect(t.last("1")).toContain("too long for one of this board's comments");
  });

  it("gets a long plan in numbered comments, and loses none of it", async () => {
    const t = team({ documents, commentLength: 2000 });
    t.add();
    const code = Array.from({ length: 300 }, (_, n) => `line ${n}`).join("\n");
    const extra = Array.from({ length: 50 }, (_, n) => ({
      id: `DEV-${n + 2}`,
      text: `Step ${n} ${"of the work ".repeat(5)}`.trim(),
      dependsOn: [],
      files: [{ path: "src/auth.ts", action: "change" as const }],
      covers: [],
    }));
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      return { ...plan, analysis: `\`\`\`ts\n${code}\n\`\`\``, subtasks: [...plan.subtasks, ...extra] };
    };
    await t.run();
    expect(t.bodies("1")[1]).toMatch(/^\*\*Plan, part 1 of \d\*\*/);
    expect(t.last("1")).toMatch(OPENING);
    expect(t.last("1")).toMatch(/Shortened[\s\S]*\*\*Branch:\*\*[\s\S]*numbered comments above/);
    const { plan } = (await t.client.show("1")) ?? {};
    expect(plan?.document?.analysis.match(/line \d+/g)).toHaveLength(300);
    expect(plan?.document?.subtasks.filter(({ files }) => files.length === 1)).toHaveLength(52);

    t.say("1", "@approve-plan");
    expect((await t.pass()).outcomes).toEqual(["plan-approved"]);
    expect(t.card("1").task.description.match(/- \[ \] /g)).toHaveLength(52);
  });
});

describe("a thread of Joan's prompt-based agents", () => {
  const PLAN = `# Implementation Plan: Old\n\n## Sub-Tasks\n\n### Development (execute second)\n- [ ] DEV-1: Build it\n\n### Testing (execute last)\n- [ ] TEST-1: Test it (depends: DEV-1)\n\n## Branch Name\n\`feature/old\``;
  function inFlight(plan = PLAN) {
    const t = team({ joan: true });
    t.add({ column: "Analyse", tags: ["Plan-Pending-Approval"] });
    t.editPlan("1", () => plan);
    t.say("1", "Plan ready for review. Approve with @approve-plan mention.");
    return t;
  }

  it("waits for an answer, which is any later comment by a person", async () => {
    const t = team();
    t.add({ column: "Analyse", tags: ["Needs-Clarification"] });
    t.say("1", "## Clarification Needed\n\n1. Which columns?");
    t.edit("1", { description: "Edited" });
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "All of them");
    expect((await t.ba()).outcomes).toEqual(["clarified"]);
  });

  it("waits for approval, and hands over their plan", async () => {
    const t = inFlight();
    expect(await t.pass()).toMatchObject(FREE);
    t.say("1", "should I @approve-plan?");
    await t.run();
    t.say("1", "@approve-plan");
    expect(await t.pass()).toMatchObject({ outcomes: ["plan-approved"], calls: 0 });
    expect(t.card("1").task.description).toContain("`feature/old`");
  });

  it("writes a new plan when theirs cannot be read", async () => {
    const t = inFlight("Just do it.");
    t.say("1", "@approve-plan");
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("leaves alone what they have handed over", async () => {
    const t = inFlight();
    t.edit("1", {
      column: "Development",
      tags: ["Planned"],
      description: "x\n\n---\n\n## Implementation Plan\n\nTheirs",
    });
    expect(await t.pass()).toMatchObject(FREE);
  });

  it("stops going by openings once the task has a footer", async () => {
    const t = await pending();
    t.say("1", "Plan approved. Task ready for implementation.");
    expect((await t.pass()).outcomes).toEqual(["awaiting-approval"]);
  });
});
