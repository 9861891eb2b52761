import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { localProject, serve, until } from "./support/serve.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const COMPLETE = `As an accountant, I want to export invoices as CSV so that I can reconcile them.

## Acceptance criteria

- The invoice list has an Export button
- The file has one row for each invoice`;

let browser: Browser | undefined;

beforeEach(async ({ skip }) => {
  if (!executablePath) {
    if (process.env.CI) throw new Error("CI must run the browser tests, but chromium is not on the PATH.");
    skip("Install chromium to run the review page's tests.");
  }
  browser ??= await chromium.launch({ executablePath, args: QUIET });
});

afterAll(() => browser?.close());

async function open(link: string, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`A script ran: ${dialog.message()}`));
  page.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && problems.push(line.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(new URL(link).origin) || problems.push(request.url()),
  );
  await page.goto(link);

  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const heading = (name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  return { page, problems, button, heading, region };
}

test("a new task goes through an answer, a revision and an approval to Development", async () => {
  const project = await localProject();
  const server = await serve(project);
  const { page, problems, button, heading, region } = await open(server.link);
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
  await page.getByLabel("Your answer").fill("1: The columns are the invoice number, the date and the total.");
  await page.keyboard.press("Control+Enter");

  await button("Approve revision 1").waitFor();
  const graph = page.getByRole("figure", { name: "Dependency graph" });
  expect(await graph.locator("path.edge").count()).toBeGreaterThan(0);
  await page.getByRole("list", { name: "Acceptance criteria" }).getByRole("button", { name: "AC-1" }).click();
  expect(await graph.locator('[data-lit="true"]').first().textContent()).toContain("AC-1");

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
  expect(problems).toEqual([]);
});

test("at phone width, updates take away neither typing nor the plan being read", async () => {
  const server = await serve(await localProject());
  const { id } = await server.api("/tasks", { title: "Export invoices as CSV", description: COMPLETE });
  const { page, problems, button, heading, region } = await open(server.link, { width: 360, height: 740 });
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

  await button("Edit").click();
  const description = page.getByRole("dialog").getByLabel("Description");
  await description.fill("Mine");
  await server.api(`/tasks/${id}`, { description: "Theirs" }, "PATCH");
  await button("Save").click();
  await page.getByRole("dialog").getByText("Theirs").waitFor();
  expect((await server.api(`/tasks/${id}`)).description).toBe("Theirs");
  await button("Replace with mine").click();
  await region("Description").getByText("Mine").waitFor();
  expect(problems).toEqual([]);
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

  const { problems, heading, region } = await open(server.link);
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
  expect(problems).toEqual([]);
});

test("a board of 1,000 tasks asks for its token, can be searched, and says when the server is gone", async () => {
  const rows = Array.from({ length: 1000 }, (_, n) =>
    JSON.stringify({ id: `S-${n + 1}`, title: `Story ${n + 1}` }),
  );
  const project = await localProject({ "backlog.jsonl": rows.join("\n") });
  await project.json(["task", "import", "backlog.jsonl"]);
  const server = await serve(project, ["--no-agents"], { JOAN_AGENTS_TOKEN: "the-right-token" });
  const { page, problems, button, heading, region } = await open(server.link);

  await page.getByLabel("Access token").fill("a-wrong-token");
  await button("Open the board").click();
  await page.getByText("The last token was refused").waitFor();
  await page.getByLabel("Access token").fill("the-right-token");
  await button("Open the board").click();

  await button("Show 50 more of 980").click();
  const cards = region("To Do").getByRole("link");
  await until(async () => expect(await cards.count()).toBe(70));
  await page.keyboard.press("/");
  await page.keyboard.type("story 987");
  await until(async () => expect(await cards.allTextContents()).toEqual([expect.stringContaining("S-987")]));

  await page.goto(`${server.url}/#/tasks/missing`);
  await heading("There is no such task");
  await page.goBack();
  expect((await server.stop()).code).toBe(0);
  await page.getByRole("alert").getByText("The server cannot be reached").waitFor();
  expect(await cards.count()).toBe(1);
  expect(problems).toEqual([]);
});
