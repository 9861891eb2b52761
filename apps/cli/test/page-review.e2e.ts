// Reviewing a plan against the code, and following the work after the hand-over.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Raw } from "../../../packages/llm/test/support/strict-server.js";
import { LOW, PHONE, useBrowser } from "./support/browser.js";
import { asks, PLAN, review } from "./support/review.js";
import { until } from "./support/serve.js";

useBrowser();

const SECRET = `ghp_${"a1".repeat(18)}`;
const INVOICE = Array.from({ length: 200 }, (_, at) => `export const rate${at + 1} = ${at + 1};`)
  .with(2, `const token = "${SECRET}";`)
  .join("\n");
const CITING = {
  ...PLAN,
  analysis: "Rates are in `src/invoice.ts:150-152`, and people sign in with src/auth.ts.",
};
const PIXEL = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");

const words = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");

test("a file opens beside the plan as it was planned, and comments on items go out as one request", async () => {
  const files = { "src/invoice.ts": INVOICE, ".env": "KEY=1" };
  const { add, openTask, said, path, git, commit, server } = await review("memory", { plan: CITING }, files);
  const id = await add("needs-review");
  const planned = git("rev-parse", "HEAD");
  writeFileSync(path("src/invoice.ts"), "export const rewritten = true;\n");
  commit();

  const { page, button, region } = await openTask(id);
  await button("src/invoice.ts:150-152").click();
  const source = region("Source");
  await source.locator(".hljs-keyword").first().waitFor();
  expect(await source.textContent()).toContain(`at ${planned.slice(0, 10)}`);
  expect(await source.textContent()).toContain('const token = "[secret masked]"');
  const [mark, line, frame, plan] = await Promise.all(
    [source.locator("mark"), source.getByText("150", { exact: true }), source, region("Plan")].map((it) =>
      it.boundingBox(),
    ),
  );
  expect(line.y - mark.y).toSatisfy((offset) => offset >= 0 && offset < mark.height / 3);
  expect([mark.y > frame.y, mark.y < frame.y + frame.height, frame.x > plan.x + plan.width]).toEqual([
    true,
    true,
    true,
  ]);

  const graph = page.locator(".graph-canvas");
  await until(async () => expect((await graph.boundingBox()).width).toBeLessThan(plan.width));

  await button("Comment on src/invoice.ts").click();
  await page.keyboard.type("Leave the rates alone.");
  await button("src/button.ts").click();
  await source.getByText("The plan creates this file.").waitFor();
  await region("Plan").getByRole("button", { name: "src/auth.ts" }).click();
  await source.getByText("signIn").waitFor();
  await page.keyboard.press("Escape");
  await source.waitFor({ state: "detached" });

  for (const hidden of [".env", ".git/config", "../outside.txt"]) {
    const headers = { Authorization: `Bearer ${server.token}` };
    const reply = await fetch(`${server.url}/api/source?path=${hidden}&commit=${planned}`, { headers });
    expect([reply.status, (await reply.json()).error]).toEqual([422, expect.stringContaining("off limits")]);
  }

  await button("Comment on DEV-2").click();
  await page.keyboard.type("Use a link.");
  await button("Comment on AC-2").click();
  await page.keyboard.type("In French.");
  await page.reload();
  await button("Approve revision 1").click();
  await page.getByText("What you typed has not been sent").waitFor();
  await button("Ask for changes").click();
  await button("Approve revision 2").waitFor();
  expect(await said(id)).toEqual([
    "@revise-plan\n\n> `src/invoice.ts`\n\nLeave the rates alone.\n\n> DEV-2: Add a download button\n\nUse a link.\n\n> AC-2: A header row\n\nIn French.",
  ]);
  expect(await page.getByLabel(/^Your comment/).count()).toBe(0);
});

test("in a low window, the button that sends the comments on items stays in view", async () => {
  const { add, openTask } = await review("memory");
  const { page, button } = await openTask(await add("needs-review"), LOW);
  for (const item of ["AC-1", "AC-2", "DEV-1", "DEV-2", "TEST-1"]) {
    await button(`Comment on ${item}`).click();
    await page.keyboard.insertText("This needs another look. ".repeat(6));
  }
  const { y, height } = await button("Ask for changes").boundingBox();
  expect(y + height).toBeLessThanOrEqual(LOW.height);
});

test("on a phone, Approve follows the plan, with what has happened since it was written", async () => {
  const subtasks = PLAN.subtasks.with(1, {
    ...PLAN.subtasks[1],
    files: [{ path: "src/auth.ts", action: "change" }],
  });
  const { add, openTask, client, path, commit } = await review("memory", { plan: { ...PLAN, subtasks } }, {});
  const [id, other] = [await add("needs-review"), await add("needs-review", "Print receipts")];
  const author = { id: "ana", name: "Ana", bot: false, trusted: true };
  await client.comment(id, "Finance needs semicolons.", { author });

  const { page, button, region } = await openTask(id, PHONE);
  const main = region("Next step").locator(".primary");
  expect(await words(region("Written since the plan"))).toBe(
    "Ana wrote since the plan: Finance needs semicolons.",
  );
  await region("Next step").getByText(`The plan of #${other} also changes`).waitFor();
  expect(await main.allInnerTexts()).toEqual(["Approve revision 1"]);
  const plan = await region("Plan").boundingBox();
  expect((await button("Approve revision 1").boundingBox()).y).toBeGreaterThan(plan.y + plan.height);

  writeFileSync(path("src/invoice.ts"), "export const rewritten = true;\n");
  rmSync(path("src/auth.ts"));
  commit();
  await page.reload();
  await button("Plan from the current code").waitFor();
  expect(await main.count()).toBe(1);
  expect(await words(region("Next step"))).toContain(
    "Changed since the plan: src/invoice.ts Gone since the plan: src/auth.ts",
  );
  await region("Next step").getByRole("button", { name: "src/auth.ts" }).last().click();
  await region("Source").getByText("signIn").waitFor();
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
});

test("attachments can be added and seen, and none can run", async () => {
  const { add, openTask, server, api } = await review("memory", {
    verdict: asks({ text: "Is `a` in __init__.py?" }),
  });
  const { page, button, heading, region } = await openTask(await add("needs-answer"));
  expect(await words(region("Next step"))).toContain("Is a in __init__.py?");

  await button("New task").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Title").fill(" ");
  await button("Add task").click();
  await dialog.getByText("The title field is empty. Fill it in.").waitFor();
  await dialog.getByLabel("Title").fill("Totals are cut off");
  await dialog
    .locator("[type=file]")
    .setInputFiles({ name: "screen.gif", mimeType: "image/gif", buffer: PIXEL });
  await button("Add task").click();
  await heading("Totals are cut off");
  const image = region("Description").getByRole("img", { name: "screen.gif" });
  await until(async () => expect(await image.evaluate((it) => it.naturalWidth)).toBe(1));

  const script = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>');
  const scripts = ["drawing.svg", "drawing.png"].map((name) => ({
    name,
    mimeType: "image/svg+xml",
    buffer: script,
  }));
  await region("Next step").locator("[type=file]").setInputFiles(scripts);
  await page.getByRole("link", { name: "← Board" }).click();
  await page.goBack();
  await button("Remove drawing.svg").waitFor();
  await button("Comment").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    region("Thread").getByRole("button", { name: "drawing.svg" }).click(),
  ]);
  expect(readFileSync(await download.path())).toEqual(script);
  await until(async () => expect(await region("Thread").getByRole("img").count()).toBe(0));

  const address = `${server.url}/api/tasks/2/attachments/${(await api("/tasks/2/attachments"))[1].id}`;
  expect((await fetch(address)).status).toBe(401);
  const { headers } = await fetch(address, { headers: { Authorization: `Bearer ${server.token}` } });
  expect(Object.fromEntries(headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment",
    "x-content-type-options": "nosniff",
  });
});

test("handed-over work is followed from blocked to merged, and shows in the report", async () => {
  const { add, api, reaches, openTask, client, model, path, git, commit, skip } = await review(
    "memory",
    {},
    {},
  );
  const [id, other] = [await add("needs-review"), await add("needs-review", "Print receipts")];
  const { plan } = await api(`/tasks/${id}`);
  const { page, button, heading, region } = await openTask(id);
  await button("Approve revision 1").click();
  await heading("Ready to build");

  await api(`/tasks/${id}/comments`, { text: `Blocked by #${other}` });
  await heading("Blocked");
  await region("Related tasks").getByText("Blocked by").waitFor();
  await api(`/tasks/${other}/close`, {});
  await heading("Ready to build");
  await page.getByText("Blocked by", { exact: true }).first().waitFor({ state: "detached" });

  await page.getByLabel("DEV-1 is done").click();
  await heading("In progress");
  await page.getByText("1 of 3 sub-tasks are done").waitFor();
  expect((await client.show(id)).task.description).toContain("- [x] DEV-1");

  git("switch", "-qc", plan.document.branch);
  writeFileSync(path("src/invoice.ts"), "export const rows = [];\n");
  const checked = commit();
  await client.verify({ id, post: true });
  model.plan = "It reads them with `totalOf`.";
  await page.getByLabel("Add a comment").fill("How are totals read?");
  await button("Ask a question").click();
  await region("Next step").getByText("It reads them with").waitFor();
  await heading("Failing");
  expect(await words(region("Newest check"))).toMatch(
    RegExp(`failed at ${checked.slice(0, 7)}\\w* just now.*src/button.ts`),
  );
  await reaches(id, { state: "handed-over" });

  await page.getByRole("link", { name: "← Board" }).click();
  expect(await words(region("Development").getByRole("link"))).toContain("1 of 3 done Failing");
  git("switch", "-q", "main");
  git("merge", "-q", "--no-ff", "-m", "Merge the export", plan.document.branch);
  skip(60_000);
  await region("Development").getByText("Merged").waitFor();

  await page.getByRole("link", { name: "Report" }).click();
  expect(await words(region("From request to plan"))).toContain("Analysed 2 Planned 2 Approved 1 Closed 1");
  expect(await words(region("Handed-over work, now"))).toContain("Failing 0 Merged 1");
  await region("By week").getByRole("img", { name: "1 approved" }).waitFor();
});

test("a question only asks, and none is taken that would go unanswered", async () => {
  const { add, api, reaches, openTask, model } = await review("memory");
  const id = await add("needs-review");
  const { page, button, region } = await openTask(id);
  model.plan = "It would.";
  await page.getByLabel("What should change?").fill("Would @revise-plan help here?");
  await button("Ask a question").click();
  await region("Next step").getByText("It would.").waitFor();
  await reaches(id, { state: "needs-review", plan: { number: 1, questionsLeft: 4 } });

  for (const left of [4, 3, 2, 1]) await api(`/tasks/${id}/explain`, { text: `Are ${left} enough?` });
  await page.getByText("The architect takes no more questions").waitFor();
  expect(await button("Ask a question").count()).toBe(0);
  await page.getByLabel("What should change?").fill("@explain-plan And one more?");
  await button("Send as written").click();
  await page.getByRole("alert").getByText("answers no more questions").waitFor();
  expect(await page.getByLabel("What should change?").inputValue()).toBe("@explain-plan And one more?");
});

test("tabs keep their own drafts, and a closed task offers nothing more", async () => {
  const parts = ["CSV", "PDF"].map((title) => ({ title, description: `As ${title}.`, dependsOn: [] }));
  const recommendation = { kind: "split", reason: "Each format ships alone.", tasks: [], parts };
  const { add, api, reaches, openTask, server } = await review("memory", {
    verdict: { ...asks({ text: "Which invoices?" }), recommendation },
  });
  const id = await add("needs-answer");
  const first = await openTask(id);
  await first.button("Edit").click();
  await first.page
    .getByLabel("Description", { exact: true })
    .and(first.page.locator("textarea"))
    .fill("Half a tho");

  const second = await first.newTab(`${server.url}/#/tasks/${id}`);
  await second.button("Edit").click();
  await second.button("Discard").click();
  await second.button("Edit").click();
  await second.page.getByLabel("Title").fill("Export all invoices");
  await second.button("Save").click();
  await reaches(id, { title: "Export all invoices", description: "As CSV." });
  await first.page.keyboard.type("ught");
  await first.button("Save").click();
  await reaches(id, { title: "Export all invoices", description: "Half a thought", state: "needs-answer" });

  await first.page.getByRole("dialog").waitFor({ state: "detached" });
  await first.page.getByLabel("Your answer to question 1").fill("Paid ones");
  await api(`/tasks/${id}/close`, {});
  await first.heading("Closed");
  expect(await first.page.getByRole("button", { name: /^Send answer|split/ }).count()).toBe(0);
  expect(await first.region("Proposed split").count()).toBe(0);
  expect(await first.page.getByRole("form", { name: "Questions" }).getByRole("textbox").inputValue()).toBe(
    "Paid ones",
  );
});

test("on plain HTTP, a closed tab's draft returns, and a file that is added during a send stays", async () => {
  const { add, openTask, server, said } = await review("memory");
  const id = await add("needs-review");
  const link = `${server.url}/#/tasks/${id}`;
  const { page, newTab } = await openTask(id);
  await page.context().addInitScript("delete Navigator.prototype.locks");
  await page.reload();
  await page.getByLabel("What should change?").fill("Half a thought");
  const second = await newTab(link);
  await second.button("Only comment").waitFor();
  expect(await second.page.getByLabel("What should change?").inputValue()).toBe("");
  await page.close({ runBeforeUnload: true });

  const box = second.page.getByLabel("What should change?");
  await until(async () => {
    await second.page.reload();
    await second.button("Only comment").waitFor();
    expect(await box.inputValue()).toBe("Half a thought");
  });
  await second.page.route("**/comments", async (route) => {
    const late = { name: "late.gif", mimeType: "image/gif", buffer: PIXEL };
    await second.region("Next step").locator("[type=file]").setInputFiles(late);
    await route.continue();
  });
  await second.button("Only comment").click();
  await until(async () => expect(await box.inputValue()).toBe(""));
  expect([await said(id), await second.button("Remove late.gif").count()]).toEqual([["Half a thought"], 1]);
});

test("a lost reply leaves no error under a success, and a retry is posted exactly once", async () => {
  const { add, openTask, said, client, github } = await review("github");
  const id = await add("needs-review");
  const { page, button, heading, region } = await openTask(id);
  const box = region("Next step").getByRole("textbox");
  const isSent = () => until(async () => expect(await box.inputValue()).toBe(""));

  await box.fill("ship it");
  github.failNext("drop", { on: /^POST .*comments$/ });
  await button("Only comment").click();
  await page.getByRole("alert").waitFor();
  await client.comment(id, "Please do not ship it");
  await button("Only comment").click();
  await isSent();

  const loseReply = (route) => route.fetch().then(() => route.abort());
  await page.route("**/comments", loseReply, { times: 1 });
  await box.fill("Tomorrow, then.");
  await button("Only comment").click();
  await isSent();
  expect(await said(id)).toEqual(["Please do not ship it", "ship it", "Tomorrow, then."]);

  await page.route("**/approve", loseReply);
  await button("Approve revision 1").click();
  await heading("Ready to build");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a rate limit is named and cannot be skipped, and a hung call can be cancelled", async () => {
  const body = { type: "error", error: { type: "rate_limit_error", message: "Too many tokens" } };
  const { add, api, openTask, model } = await review("memory", { verdict: new Promise(() => {}) });
  const id = await add("to-analyse");
  const { page, button, heading, region } = await openTask(id);
  await page.clock.setSystemTime(Date.now() + 30_000);
  await button("Cancel the call and pause").click();
  await heading("Paused");
  await until(async () => expect((await api("/board")).silentSince).toBeUndefined());

  model.verdict = new Raw(429, body, { "retry-after": "50" });
  await button("Resume").click();
  await region("Next step").getByText("Too many tokens").waitFor();
  expect(await words(region("Next step"))).toMatch(/Next try in \d+ s/);
  expect(await words(region("Next step"))).not.toMatch(/Try now|slow/);
});
