import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContext, chromium } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";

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

export const LOW = { width: 1280, height: 657 };
export const PHONE = { width: 360, height: 740 };

/** The page's short waits, such as the second between its checks for news, would be most of a test's time. */
const SHORTER_WAITS = `{
  const wait = setTimeout;
  window.setTimeout = (act, ms) => wait(act, ms <= 1000 ? ms / 4 : ms);
}`;

let browser: Browser | undefined;

/** Gives the tests of a file one browser, or skips them where there is none. */
export function useBrowser() {
  beforeEach(async ({ skip }) => {
    if (!executablePath) {
      if (process.env.CI) throw new Error("CI must run the browser tests, but chromium is not on the PATH.");
      skip("Install chromium to run the review page's tests.");
    }
    browser ??= await chromium.launch({ executablePath, args: QUIET });
  });
  afterAll(async () => {
    await browser?.close();
    browser = undefined;
  });
}

/** The test fails if a script of the page throws, one from a task runs, or anything loads from elsewhere. */
async function openTab(context: BrowserContext, link: string) {
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  onTestFinished(() => expect(problems).toEqual([]));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`A script ran: ${dialog.message()}`));
  page.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && problems.push(line.text()));
  page.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(link).origin || problems.push(request.url()),
  );
  await page.goto(link);

  return {
    page,
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    heading: (name: string) => page.getByRole("heading", { name, exact: true }).waitFor(),
    region: (name: string) => page.getByRole("region", { name, exact: true }),
    /** Another tab of the same browser, which shares its storage. */
    newTab: (address: string) => openTab(context, address),
  };
}

/** Opens a link in a browser profile of its own. */
export async function open(link: string, viewport = { width: 1280, height: 800 }) {
  const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  onTestFinished(() => context.close());
  await context.addInitScript(SHORTER_WAITS);
  return openTab(context, link);
}
