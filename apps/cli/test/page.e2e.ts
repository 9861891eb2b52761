import { memoryBoard } from "@joan-agents/board-memory";
import { boardClient } from "@joan-agents/core";
import { startServer } from "@joan-agents/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { Raw } from "../../../packages/llm/test/support/strict-server.js";
import { LOW, open, PHONE, useBrowser } from "./support/browser.js";
import { asks, PLAN, READY, review, subtask } from "./support/review.js";
import { localProject, serve, until } from "./support/serve.js";

useBrowser();

const COMPLETE = `As an accountant, I want to export invoices as CSV so that I can reconcile them.

## Acceptance criteria

- The invoice list has an Export button
- The file has one row for each invoice`;

test("a new task goes through an answer, a revision and an approval to Development", async () => {
  const project = await localProject();
  const server = await serve(project);
  const { page, button, heading, region } = await open(server.link);
  await heading("No tasks yet");
  expect(page.url()).not.toContain(server.token);

  // Up to the answer, by keyboard alone.
  await page.keyboard.press("n");
  await heading("New task");
  await page.keyboard.type("Export invoices as CSV");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText(`${COMPLETE}\n\nWhich columns should the file have?`);
  await page.keyboard.press("Control+Enter");
  await heading("Answer the questions");
  await page.keyboard.press("Escape");
  await region("Questions to answer").getByRole("link").press("Enter");
  await page
    .getByLabel("Your answer to question 1")
    .fill("The columns are the invoice number, the date and the total.");
  await page.keyboard.press("Control+Enter");

  await button("Approve revision 1").waitFor();
  const graph = page.getByRole("figure", { name: "Dependency graph" });
  expect(await graph.locator("path.edge").count()).toBeGreaterThan(0);
  await page
    .getByRole("list", { name: "Acceptance criteria" })
    .getByRole("button", { name: "AC-1", exact: true })
    .click();
  expect(await graph.locator('.node[data-lit="true"]').first().textContent()).toContain("AC-1");

  await page.getByLabel("What should change?").fill("Also cover a list with no invoices.");
  await button("Ask for changes").click();
  await button("Approve revision 2").dblclick();
  await heading("Ready to build");
  await page.getByRole("link", { name: "← Board" }).click();
  await region("Development").getByText("Export invoices as CSV").waitFor();

  const [{ id }] = await server.api("/tasks");
  const task = await project.json(["task", "show", id]);
  expect(task.comments.filter(({ body }) => body === "@approve-plan")).toHaveLength(1);
  expect(task).toMatchObject({
    column: "Development",
    tags: ["Planned"],
    description: expect.stringContaining("- [ ] DEV-1"),
  });
});

test("at phone width, updates take away neither typing nor the plan being read", async () => {
  const server = await serve(await localProject());
  const { id } = await server.api("/tasks", { title: "Export invoices as CSV", description: COMPLETE });
  const { page, button, heading, region } = await open(server.link, PHONE);
  await region("Plans to review").getByRole("link").click();
  const box = region("Next step").getByRole("textbox");
  await page.getByLabel("What should change?").pressSequentially("Half a tho");

  await server.api(`/tasks/${id}/pause`, {});
  await heading("Paused");
  await server.api(`/tasks/${id}/revise`, { text: "Also cover a list with no invoices." });
  await server.api(`/tasks/${id}/resume`, {});
  await button("Show the latest").waitFor();
  await page.keyboard.type("ught");
  expect(await box.inputValue()).toBe("Half a thought");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

  await button("Approve revision 1").click();
  await page.getByText("Nothing was approved").waitFor();
  expect(await server.api(`/tasks/${id}`)).toMatchObject({ state: "needs-review", plan: { number: 2 } });
  await button("Show the latest").click();
  await button("Approve revision 2").waitFor();

  await button("Pause").click();
  await button("Resume").click();
  await heading("Review the plan");
  await page.reload();
  expect(await box.inputValue()).toBe("Half a thought");
});

test("script in a task's text stays text, and nothing loads from elsewhere", async () => {
  const server = await serve(await localProject(), ["--no-agents"]);
  const title = "<img src=x onerror=alert(1)>";
  const text = [
    "<script>alert(2)</script> <svg onload=alert(3)> <iframe src=/></iframe>",
    '[one](javascript:alert(4)) [two](data:text/html,x) [three](/api/tasks) [four](#token=x "a\\" onclick=\\"alert(5)")',
    "![pixel](http://localhost:9/pixel.png) **bold**",
    `${"*a ".repeat(5000)}deep${" a*".repeat(5000)}`,
  ].join("\n\n");
  const { id } = await server.api("/tasks", { title, description: text });
  await server.api(`/tasks/${id}/comments`, { text });

  const { heading, region } = await open(server.link);
  await region("To Do").getByText(title).click();
  await heading(title);
  for (const place of [region("Description"), region("Thread")]) {
    expect(await place.textContent()).toContain("<script>alert(2)</script>");
    expect(await place.locator(".markdown strong").textContent()).toBe("bold");
    expect(await place.locator("script, svg, iframe, img, [onclick]").count()).toBe(0);
    expect(await place.locator("a").evaluateAll((links) => links.map((a) => a.href))).toEqual([
      "http://localhost:9/pixel.png",
    ]);
  }
});

test("a board of 1,000 tasks asks for its token, can be searched, and says when the server is gone", async () => {
  const rows = Array.from({ length: 1000 }, (_, n) =>
    JSON.stringify({ id: `S-${n + 1}`, title: `Story ${n + 1}` }),
  );
  const project = await localProject({ "backlog.jsonl": rows.join("\n") });
  await project.json(["task", "import", "backlog.jsonl"]);
  const server = await serve(project, ["--no-agents"], { JOAN_AGENTS_TOKEN: "the-right-token" });
  const { page, button, heading, region } = await open(server.link);

  await page.getByLabel("Access token").fill("a-wrong-token");
  await button("Open the board").click();
  await page.getByText("The last token was refused").waitFor();
  await page.getByLabel("Access token").fill("the-right-token");
  await button("Open the board").click();

  await button("Show 50 more of 980").click();
  const cards = region("To Do").getByRole("link");
  await until(async () => expect(await cards.count()).toBe(70));

  await cards.nth(60).scrollIntoViewIfNeeded();
  const top = await page.evaluate("scrollY");
  await cards.nth(60).click();
  await heading("Story 61");
  expect(await page.title()).toMatch(/^S-61 Story 61/);
  await page.goBack();
  await until(async () =>
    expect(await page.evaluate("[scrollY, document.activeElement.hash]")).toEqual([top, "#/tasks/S-61"]),
  );

  await page.keyboard.press("/");
  await page.keyboard.type("s-99");
  await region("Exact match").getByText("Story 99", { exact: true }).waitFor();
  await page.keyboard.press("Enter");
  await heading("Story 99");
  await page.goBack();
  await page.getByRole("searchbox").fill("stóry 987");
  await until(async () => expect(await cards.allTextContents()).toEqual([expect.stringContaining("S-987")]));
  expect(await region("Questions to answer").count()).toBe(0);

  await page.goto(`${server.url}/#/tasks/missing`);
  await heading("There is no such task");
  await page.goBack();
  expect((await server.stop()).code).toBe(0);
  await page.getByRole("alert").getByText("The server cannot be reached").waitFor();
  expect(await cards.count()).toBe(1);
});

describe("an action means what the screen showed", () => {
  // GitHub keeps every revision in the thread. Linear replaces the document, and rewrites the Markdown of its summary.
  test.each(["github", "linear"])(
    "on %s, a comment cannot approve a revision that was not seen",
    async (on) => {
      const { add, api, reaches, openTask, said, model } = await review(on);
      const id = await add("needs-review");
      const { page, button, heading, region } = await openTask(id);
      await page.getByLabel("What should change?").fill("LGTM @approve-plan");
      model.plan = {
        ...PLAN,
        overview: "Stream a CSV writer.",
        analysis: "A queue does the work.",
        notes: "Run the slow tests.",
        changes: "Nothing much.",
        amendments: [{ id: "AC-2", text: "A header row in French" }],
        subtasks: [
          subtask("DEV-1", "Set up the queue", "src/queue.ts"),
          subtask("DEV-2", "Write all paid invoices as rows of a file", "src/csv.ts"),
          { ...subtask("TEST-1", "Test the export", "test/csv.test.ts", ["DEV-2"]), covers: ["AC-1"] },
        ],
      };
      await api(`/tasks/${id}/revise`, { text: "- only paid ones\n- no button" });
      await reaches(id, { state: "needs-review", plan: { number: 2 } });

      await button("Send as written").click();
      await page.getByRole("alert").getByText("Nothing was approved").waitFor();
      expect(await region("Next step").locator(".primary").allInnerTexts()).toEqual(["Show the latest"]);
      await button("Show the latest").click();
      await button("Send as written").click();
      await page.getByRole("alert").getByText("Nothing was approved").waitFor();
      expect(await said(id)).toHaveLength(1);
      await button("Approve revision 2").click();
      await page.getByText("What you typed has not been sent").waitFor();

      // After a reload, the earlier revision can only come from the board.
      const changes = await region("Changes").getByRole("listitem").allInnerTexts();
      await page.reload();
      await heading("Changes since revision 1");
      expect(await region("Changes").getByRole("listitem").allInnerTexts()).toEqual(changes);
      expect(changes.map((text) => text.replace(/\s+/g, " "))).toEqual([
        "Changed overview Add Stream a CSV writer.",
        "Changed analysis Invoices are in src/invoice.ts. A queue does the work.",
        "Changed notes Run the slow tests.",
        "Added DEV-1 Set up the queue",
        "Changed DEV-2 Write all paid invoices as rows of a file was DEV-1; now in src/csv.ts; no longer in src/invoice.ts",
        "Changed TEST-1 Test the export now after DEV-2; no longer after the earlier DEV-2; no longer covers AC-2",
        "Removed DEV-2 Add a download button",
        "Changed AC-2 A header row in French",
        "Added files src/queue.ts src/csv.ts",
        "Removed files src/invoice.ts src/button.ts",
      ]);
      expect(
        await region("Thread")
          .getByText(/posted revision \d/)
          .count(),
      ).toBe(2);
      expect(await region("Thread").locator(".markdown li:visible").allInnerTexts()).toContain(
        "only paid ones",
      );

      await button("It still applies").click();
      await page.getByLabel("What should change?").press("Control+Enter");
      await heading("Ready to build");
    },
  );

  test("an answer stays with its question, and a draft with what it was begun as", async () => {
    const [format, scope, who] = [
      { text: "Which format?", suggestion: "CSV with a header." },
      { text: "Which invoices?", suggestion: "All of them." },
      { text: "Who may export?", suggestion: null },
    ];
    const { add, api, reaches, openTask, said, model } = await review("github", {
      verdict: asks(format, scope, who),
    });
    const id = await add("needs-answer");
    const { page, button, heading, region } = await openTask(id);
    const answer = (number) => page.getByLabel(`Your answer to question ${number}`);
    await button("Accept suggestion 1").click();
    await answer(2).fill("only the");
    expect(await button("Accept suggestion 2").isDisabled()).toBe(true);

    model.verdict = asks(scope, { text: "Which currency?" }, format);
    await api(`/tasks/${id}/comments`, { text: "1. It is for the audit\n3. Finance asked" });
    await reaches(id, { asked: { questions: [{ number: 1 }, { number: 2 }, { number: 4 }] } });
    await answer(4).waitFor();
    expect(await answer(2).inputValue()).toBe("only the");
    await page.keyboard.type(" list");
    expect(await region("Thread").locator("li[value='3']", { hasText: "Finance asked" }).count()).toBe(1);

    model.verdict = READY;
    await button("Send answers").click();
    await until(async () =>
      expect((await said(id))[1]).toMatch(
        /^> \*\*1\.\*\* Which format.*\n\nCSV with a header\.\n\n> \*\*2\.\*\* Which invoices.*\n\nonly the list$/s,
      ),
    );

    await page.getByLabel("What should change?").fill("Stream the rows.");
    await button("Pause").dblclick();
    await heading("Paused");
    await page.getByLabel("What should change?").press("Control+Enter");
    await until(async () => expect((await said(id))[2]).toBe("@revise-plan Stream the rows."));
    await reaches(id, { state: "paused" });
  });

  test("an answer whose questions have gone is not posted as feedback on the plan", async () => {
    const { add, api, openTask, said, model } = await review("memory", {
      verdict: asks({ text: "Which invoices?" }),
    });
    const id = await add("needs-answer");
    const { page, heading } = await openTask(id);
    await page.getByLabel("Your answer to question 1").fill("only the list");
    model.verdict = READY;
    await api(`/tasks/${id}/comments`, { text: "All of them." });
    await heading("Review the plan");
    await page.keyboard.press("Control+Enter");
    await until(async () =>
      expect((await said(id))[1]).toBe("> **Earlier question.** Which invoices?\n\nonly the list"),
    );
  });

  test("in a low window, someone else's edit is shown in view, and only a click replaces it", async () => {
    const { add, api, reaches, openTask } = await review("github", {
      verdict: asks({ text: "Which invoices?" }),
    });
    const id = await add("needs-answer");
    const list = Array.from({ length: 30 }, (_, at) => `- Rule ${at + 1}`).join("\n");
    await api(`/tasks/${id}`, { description: list }, "PATCH");
    const { page, button, region } = await openTask(id, LOW);
    const dialog = page.getByRole("dialog");
    await button("Edit").click();
    await dialog.getByLabel("Description").fill(`For accountants.\n\n${list.replaceAll("Rule", "Law")}`);
    const theirs = `${list}\n- For auditors`;
    await api(`/tasks/${id}`, { title: "Their title", description: theirs }, "PATCH");
    await page.keyboard.press("Control+Enter");
    const deleted = await dialog.locator("del", { hasText: "auditors" }).boundingBox();
    const frame = await dialog.locator(".difference").boundingBox();
    expect(deleted.y + deleted.height).toBeLessThanOrEqual(frame.y + frame.height);
    await page.keyboard.press("Control+Enter");
    const { y, height } = await button("Replace with mine").boundingBox();
    expect(y + height).toBeLessThan(LOW.height);

    await page.keyboard.press("Escape");
    await button("Edit").click();
    expect(await dialog.getByLabel("Title").inputValue()).toBe("Their title");
    await reaches(id, { description: theirs });
    await dialog.getByLabel("Priority").selectOption("high");
    await dialog.getByLabel("Tags").fill("Needs-Clarification, finance");
    await button("Replace with mine").click();
    await region("Description").getByText("accountants").waitFor();
    await reaches(id, { title: "Their title", priority: "high", tags: expect.arrayContaining(["finance"]) });
  });

  test("a new task is made once, whether the server's reply is lost or the tracker's", async () => {
    const { server, client, github } = await review("github", { verdict: asks({ text: "Which invoices?" }) });
    const { page, button, heading } = await open(server.link);
    await button("New task").click();
    await page.getByLabel("Title").fill("Export invoices");
    github.failNext("drop", { on: /^POST .*issues$/, applied: true });
    await button("Add task").click();
    await page.getByRole("dialog").getByRole("alert").waitFor();

    await page.route("**/api/tasks", async (route) => {
      if (route.request().method() !== "POST") return route.continue();
      await route.fetch();
      await route.abort();
    });
    await button("Add task").click();
    await page.getByRole("dialog").getByText("No reply came").waitFor();
    await page.unrouteAll();
    await page.getByLabel("Title").fill("Export all invoices");
    await button("Add task").click();
    await heading("Export all invoices");
    expect(await client.list()).toHaveLength(1);
  });
});

describe("it says what is going on", () => {
  test("a model's refusal shows with its remedy until a try works, and a hanging model or server shows too", async () => {
    const refusal = new Raw(401, {
      type: "error",
      error: { type: "authentication_error", message: "invalid x-api-key" },
    });
    const { add, openTask, model } = await review("memory", { verdict: refusal });
    const { page, button, heading, region } = await openTask(await add("to-analyse"));
    const banner = page.getByText("The analyst is held up.");
    await button("Try now").waitFor();
    expect(await region("Next step").innerText()).toMatch(
      /invalid x-api-key.*Fix the model's key.*Next try in \d+ s/s,
    );
    await banner.waitFor();

    let answer: (verdict: object) => void;
    model.verdict = new Promise((resolve) => (answer = resolve));
    await button("Try now").click();
    await page.clock.setSystemTime(Date.now() + 180_000);
    await page.getByText("This try has run for 3 min with no result").waitFor();
    await page.getByText("The agents have waited 3 min for an answer").waitFor();
    answer(READY);
    await heading("Review the plan");
    await banner.waitFor({ state: "detached" });

    await page.clock.install();
    await page.route("**/api/**", () => {});
    await page.waitForRequest("**/api/tasks");
    await page.clock.fastForward(6000);
    await page.getByRole("alert").getByText("The server is not answering").waitFor();
    expect(await page.getByText("Live", { exact: true }).count()).toBe(0);
  });

  test("an outdated plan says why, and neither an old error nor an old reason for a pause stays", async () => {
    const { add, api, openTask, model } = await review("memory");
    const id = await add("needs-review");
    const { page, button, region } = await openTask(id);
    await page.route("**/pause", (route) => route.abort(), { times: 1 });
    await button("Pause").click();
    await page.getByRole("alert").waitFor();

    model.plan = new Raw(400, {
      type: "error",
      error: { type: "invalid_request_error", message: "odd input" },
    });
    await api(`/tasks/${id}`, { description: "As CSV and as PDF." }, "PATCH");
    await region("Next step").getByText("The agents have paused work").waitFor();
    await region("Next step").getByText("odd input").waitFor();
    await region("Next step").getByText("The agents wrote this just now").waitFor();
    expect(await page.locator("main").textContent()).not.toContain("remove the");
    await page.getByText("Revision 1 is outdated. The title or the description changed").waitFor();
    await region("Plan").getByText("Outdated").waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);

    // The task is resumed and paused while no page is open, and is then seen in another browser.
    await page.close();
    model.plan = new Promise(() => {});
    await api(`/tasks/${id}/resume`, {});
    await until(async () => expect((await api("/board")).silentSince).toBeDefined());
    await api(`/tasks/${id}/pause`, {});
    const other = await openTask(id);
    await other.heading("Paused");
    expect(await other.region("Next step").innerText()).not.toMatch(/The agents have paused|odd input/);
  });

  test("a plan can be approved, copied, sent back, planned again and closed", async () => {
    const { add, openTask, reaches, said, model } = await review("memory");
    const [id, other] = [await add("needs-review"), await add("needs-review", "Print receipts")];
    model.verdict = asks({ text: "Which orders?" });
    await add("needs-answer", "List orders");
    const { page, button, heading } = await openTask(id);
    await button("Approve revision 1").click();
    await heading("Ready to build");
    expect(await page.evaluate("document.activeElement.textContent")).toBe("Ready to build");
    await page.getByRole("link", { name: `Next waiting: #${other}` }).waitFor();
    await button("Copy the brief").click();
    await page.getByText("Copied.").waitFor();
    expect(await page.evaluate("navigator.clipboard.readText()")).toContain("Add a download button");

    await page.getByLabel("Add a comment").fill("DEV-2 cannot work.");
    await button("Send back").click();
    await button("Approve revision 2").waitFor();
    model.plan = "It reads them with `totalOf`.";
    await page.getByLabel("What should change?").fill("How are totals read?");
    await button("Ask a question").click();
    await page.getByRole("region", { name: "Next step" }).getByText("It reads them with").waitFor();
    expect((await said(id)).at(-1)).toBe("@explain-plan How are totals read?");

    model.plan = PLAN;
    await button("Plan again").click();
    await button(`Plan #${id}`).click();
    await button("Approve revision 3").waitFor();
    await button("Close").click();
    await button(`Close #${id}`).click();
    await reaches(id, { closed: true });
  });
});

test("a draft and a task's link outlast a restart, and a wrong token locks out no other tab", async () => {
  const board = { ...memoryBoard(), local: true };
  await boardClient({ board }).setUp();
  const { id } = await boardClient({ board }).add({ title: "Export invoices" });
  const first = await startServer({ board, agents: [], port: 0 });
  onTestFinished(() => first.stop());
  const old = await open(`${first.url}/#/tasks/${id}`);
  await old.page.getByLabel("Access token").fill(first.token);
  await old.button("Open the board").click();
  await old.page.getByLabel("Add a comment").fill("Half a thought");

  const wrong = await old.newTab(`${first.url}/#token=wrong`);
  await wrong.heading("Waiting for you");
  await wrong.page.close();
  await first.stop();
  const second = await startServer({ board, agents: [], port: first.port });
  onTestFinished(() => second.stop());
  await old.heading("This board needs its access token");

  const fresh = await old.newTab(second.link);
  expect(await old.page.getByLabel("Add a comment").inputValue()).toBe("Half a thought");
  await old.page.close();
  await until(async () =>
    expect((await fresh.page.evaluate("navigator.locks.query()")).held).toHaveLength(1),
  );
  await fresh.region("To Do").getByRole("link").click();
  await until(async () =>
    expect(await fresh.page.getByLabel("Add a comment").inputValue()).toBe("Half a thought"),
  );
});

describe("reviewing is quick", () => {
  test("a plan of 40 sub-tasks is listed in order, and its graph opens on the work", async () => {
    const steps = Array.from({ length: 40 }, (_, at) =>
      subtask(
        `DEV-${at + 1}`,
        `Build part ${at + 1}`,
        `src/part-${at + 1}.ts`,
        at < 36 ? [`DEV-${at + 5}`] : [],
      ),
    );
    const { add, openTask } = await review("memory", {
      plan: { ...PLAN, subtasks: [...steps, PLAN.subtasks[2]] },
    });
    const { page } = await openTask(await add("needs-review"), PHONE);
    const chips = page.getByRole("list", { name: "Sub-tasks" }).locator(".chip");
    expect((await chips.allInnerTexts()).slice(0, 3)).toEqual(["DEV-37", "DEV-33", "DEV-29"]);

    await page.getByText("Show the graph of 41 sub-tasks").click();
    const graph = page.getByRole("figure", { name: "Dependency graph" });
    const { x, width } = await graph.getByText("Build part 37").boundingBox();
    expect([x > 0, x + width < PHONE.width]).toEqual([true, true]);
    await graph.getByText("Build part 33").click();
    await until(async () => expect(await graph.locator('.edge[data-lit="true"]').count()).toBe(2));
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
  });

  test("a split shows its evidence, its parts and the tasks round it, and has its own approval", async () => {
    const { add, api, openTask, model, client } = await review("memory", {
      verdict: asks({ text: "Which orders?" }),
    });
    const blocker = await add("needs-answer", "List orders");
    const parts = ["CSV", "PDF"].map((title) => ({
      title,
      description: `Export as ${title}.`,
      dependsOn: [],
    }));
    model.verdict = {
      ...asks(),
      recommendation: { kind: "split", reason: "Each format ships alone.", tasks: [], parts },
    };
    const { id } = await api("/tasks", { title: "Export everything", description: `Blocked by #${blocker}` });
    const { button, heading, region } = await openTask(id);
    await region("Next step").getByText("Each format ships alone.").waitFor();
    await region("Proposed split").getByText("Export as PDF.").waitFor();
    expect(await region("Related tasks").innerText()).toMatch(/Blocked by\s+#1 List orders/);

    model.verdict = asks({ text: "Which columns?" });
    await button("Approve the split into 2 tasks").click();
    await heading("Split into parts");
    await until(async () => expect(await region("Related tasks").getByText("Has the part").count()).toBe(2));
    expect((await client.list()).map(({ title }) => title).slice(2)).toEqual(["CSV", "PDF"]);
  });

  test("a duplicate links to its evidence, and can be turned down", async () => {
    const { add, openTask, model, said } = await review("memory", {
      verdict: asks({ text: "Which invoices?" }),
    });
    const older = await add("needs-answer");
    const recommendation = {
      kind: "duplicate",
      reason: "Both export invoices.",
      tasks: [`#${older}`],
      parts: [],
    };
    model.verdict = { ...asks(), recommendation };
    const id = await add("needs-answer", "Export the invoices");
    const { page, button, heading, region } = await openTask(id);
    await region("Next step")
      .getByRole("link", { name: `#${older}` })
      .click();
    await heading("Export invoices");
    await page.goBack();

    model.verdict = asks({ text: "How does it differ?" });
    await button("No, it differs").click();
    await heading("Answer the questions");
    expect(await said(id)).toEqual(["No, it differs."]);
  });
});
