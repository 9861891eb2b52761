// Whether time grows in step with hostile text, up to the 1 MiB limit of a task. Runs on the built packages.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { architect } from "../packages/agents-architect/dist/index.js";
import { businessAnalyst } from "../packages/agents-ba/dist/index.js";
import { memoryBoard } from "../packages/board-memory/dist/index.js";
import { openCodebase } from "../packages/codebase/dist/index.js";
import { boardClient, runAgents } from "../packages/core/dist/index.js";
import { whole } from "./support/rows.mjs";

/** With the rest of the task, just within the limit. */
const BYTES = 1_000_000;
/** Every shape is tried at this size, where one that takes quadratic time is already among the slowest. */
const SCREENING_BYTES = 32_000;
const FINALISTS = 2;
const GROWTH = 8;
/** Time for each byte. A quadratic parser would score 8. */
const TARGET = 3;
/** Shorter times are mostly noise. */
const FLOOR_MS = 20;

const fill = (unit, bytes) => unit.repeat(Math.floor(bytes / Buffer.byteLength(unit)));
const run = (unit) => (bytes) => `x${fill(unit, bytes)}x`;
const lines = (unit) => (bytes) => fill(unit, bytes);
const nested = (open, close) => (bytes) => `${fill(open, bytes / 2)}x${fill(close, bytes / 2)}`;
const named = (shape, units) => units.map((unit) => [JSON.stringify(unit), shape(unit)]);

const SHAPES = [
  ...named(run, [
    " ",
    "a",
    "1",
    ".",
    ". ",
    "*",
    "_",
    "`",
    "~",
    "[",
    "](",
    "<",
    "&",
    "\\",
    "-",
    "|",
    ":",
    "@",
  ]),
  ...named(run, [
    "*a ",
    "a_",
    "`a",
    "![",
    "[a](",
    "<a ",
    "<!--",
    "@a ",
    "a/",
    "a.",
    "\u0301",
    "👍",
    "\u00a0",
  ]),
  ...named(run, ["@approve-plan ", "ok ", "(depends: ", "DEV-1 ", "AC-1 ", "http://a", "aB", "and ", "? "]),
  ...named(lines, [
    "\n",
    "a\n",
    "a\n\n",
    "> ",
    "- ",
    "- a\n",
    "1. a\n",
    "# a\n",
    "```\n",
    "> a\n",
    "|a|b|\n",
  ]),
  ...named(lines, ["- [ ] DEV-1: a\n", "Criteria:\n- a\n\n", "## Implementation Plan\nBranch:\n"]),
  ...named(lines, ["> # a\nb\n", "> ```\na\n", "- > # a\n  b\n"]),
  ["combining marks out of order", run("\u0301\u0323")],
  ["nested emphasis", nested("*a ", " a*")],
  ["nested links", nested("[", "](a)")],
  ["nested images", nested("![", "](a)")],
  ["lazy lines in deep quotes", (bytes) => `${"> ".repeat(90)}${fill("a\n", bytes)}`],
  ["lines in deep lists", (bytes) => `${"- ".repeat(45)}${fill("a\n", bytes)}`],
  ["spaces, then a line", (bytes) => `x${fill(" ", bytes)}x\nx`],
  ["spaces in code", (bytes) => `\` ${fill("a ", bytes)}x\``],
];

const READY = { verdict: "ready", score: 1, criteria: ["It exports"], assumptions: [] };
const subtask = (id, covers) => ({ id, text: "Work", dependsOn: [], files: [], covers });

/** Agents that cost nothing, so that the time is the workflow's. */
function instantAgents(repository) {
  const plan = async ({ criteria }) => {
    const covers = criteria.map(({ id }) => id);
    const subtasks = [subtask("DEV-1", covers), subtask("TEST-1", [])];
    return { overview: "Export.", analysis: "None.", notes: "None.", subtasks };
  };
  return {
    ba: { role: "ba", method: "instant", analyse: async () => READY },
    architect: { role: "architect", method: "instant", repository, plan },
  };
}

async function oneTask(fields) {
  const board = memoryBoard();
  const client = boardClient({ board });
  await client.setUp();
  const { id } = await client.add({ title: "Export invoices", description: "Make it fast.", ...fields });
  const author = { id: "owner", name: "owner", bot: false, trusted: true };
  let count = 0;
  const say = (body) => board.addComment(id, { body, author, idempotencyKey: `${count++}` });
  async function pass(...agents) {
    const { ok, tasks } = await runAgents({ board, agents });
    if (!ok) throw new Error(tasks.map(({ message }) => message).join("\n"));
  }
  return { board, id, say, pass };
}

/** Each puts the text where a person could, and returns the work to be timed. */
function placesFor(codebase) {
  const { ba, architect: planner } = instantAgents(codebase);
  async function underReview(fields) {
    const task = await oneTask(fields);
    await task.pass(ba, planner);
    return task;
  }
  const editedPlan = (after) => async (text) => {
    const { board, id, say, pass } = await underReview();
    const name = `plan-${id}.md`;
    const { content } = await board.documents.get(id, name);
    await board.documents.put(id, { name, content: content.replace(after, () => after + text) });
    await say("@approve-plan");
    return () => pass(planner);
  };
  return {
    async "a description, at the hand-over"(description) {
      const { say, pass } = await underReview({ description });
      await say("@approve-plan");
      return () => pass(planner);
    },
    async "a title"(text) {
      const { pass } = await oneTask({ title: `Export ${text}` });
      return () => pass(ba, planner);
    },
    async "a comment on a plan"(text) {
      const { say, pass } = await underReview();
      await say(`@approve-plan ${text}\n\n${text.slice(0, 10)} @approve-plan`);
      return () => pass(planner);
    },
    async "a thread of short comments"(text) {
      const { say, pass } = await underReview();
      for (let at = 0; at < text.length; at += 100) await say(`${text.slice(at, at + 80)} @approve-plan`);
      return () => pass(planner);
    },
    "a plan's overview": editedPlan("## Overview\n"),
    "a plan's sub-task": editedPlan("DEV-1: "),
    async "a description, by the rules analyst"(description) {
      const { pass } = await oneTask({ description });
      return () => pass(businessAnalyst());
    },
    async "an answer, by the rules analyst"(text) {
      const { say, pass } = await oneTask();
      await pass(businessAnalyst());
      await say(text);
      return () => pass(businessAnalyst());
    },
    async "a description, by the outline planner"(description) {
      const { pass } = await oneTask({ description });
      await pass(ba);
      return () => pass(architect({ codebase }));
    },
  };
}

/** Processor time, which other programs disturb less than they do the clock. */
async function timeOf(place, text) {
  const work = await place(text);
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const highest = (results, key) => results.toSorted((a, b) => b[key] - a[key]);

/** Stops short of the full size once the target is missed, since that could take hours. */
async function growthOf(place, { shape, textOf }) {
  let result = { ms: await timeOf(place, textOf(BYTES / GROWTH ** 2)) };
  for (const bytes of [BYTES / GROWTH, BYTES]) {
    const ms = await timeOf(place, textOf(bytes));
    result = { shape, bytes, ms, ratio: ms / Math.max(result.ms, FLOOR_MS) / GROWTH };
    if (result.ratio > TARGET) break;
  }
  return result;
}

async function rowFor(name, place) {
  const screened = [];
  for (const [shape, textOf] of SHAPES)
    screened.push({ shape, textOf, ms: await timeOf(place, textOf(SCREENING_BYTES)) });
  const results = [];
  for (const slow of highest(screened, "ms").slice(0, FINALISTS)) results.push(await growthOf(place, slow));
  const times = results.map(({ shape, bytes, ms }) => `${shape}, ${whole(ms)} ms for ${whole(bytes)} bytes`);
  return {
    name: `Time per byte of ${name}, at ${GROWTH} times the size`,
    ratio: highest(results, "ratio")[0].ratio,
    target: TARGET,
    detail: `the slowest of ${SHAPES.length} shapes: ${times.join("; ")}`,
  };
}

export async function measure() {
  const root = mkdtempSync(join(tmpdir(), "bench-parsers-"));
  try {
    writeFileSync(join(root, "invoices.js"), "export function exportInvoices() {}\n");
    const rows = [];
    for (const [name, place] of Object.entries(placesFor(await openCodebase({ root }))))
      rows.push(await rowFor(name, place));
    return rows;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
