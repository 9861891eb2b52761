import { businessAnalyst } from "@joan-agents/agents-ba";
import { memoryBoard } from "@joan-agents/board-memory";
import { BoardError, boardClient, ModelError, runAgents } from "@joan-agents/core";
import { scripted } from "@joan-agents/llm";
import { describe, expect, test } from "vitest";

const READY = { verdict: "ready", score: 1, criteria: ["The export works"], assumptions: [] };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const FILED_BY = { reporterId: "r", reporter: { id: "r", name: "Rita" } };
const STRANGER = { id: "x", name: "Stranger", bot: false, trusted: false };

const file = (name: string, content: string | Buffer) => ({ name, bytes: Buffer.from(content) });

/** The header of a PNG, which is all that tells its size. */
function png(width: number, height: number): Buffer {
  const bytes = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

const calling = (...calls: [string, object][]) => ({
  steps: calls.map(([tool, args], at) => ({ id: `s${at}`, tool, args })),
  result: null,
});

async function setUp(workflow = {}) {
  const board = memoryBoard();
  await board.create({ columns: ["Elsewhere"], tags: [] });
  await boardClient({ board, workflow }).setUp();
  const warnings: string[] = [];
  return {
    board,
    warnings,
    add: (title: string, { column = "To Do", description = "", files = [] } = {}) =>
      board.createTask({ title, description, files, column: { id: column, name: column } }),
    say: (id: string, body: string, more = {}) =>
      board.addComment(id, { body, idempotencyKey: body, ...more }),
    /** Runs the analyst, and returns the newest message of each call. */
    async judge(replies: object[] = [READY], options = {}) {
      const model = scripted(replies, options);
      const onEvent = ({ type, message }) => type === "warning" && warnings.push(message);
      await runAgents({ board, workflow, agents: [businessAnalyst({ model })], onEvent });
      return model.calls.map(({ system, messages }) => ({ system, ...messages.at(-1) }));
    },
  };
}

describe("attachments", () => {
  test("the first message has the text files, masked, and the pictures", async () => {
    const { add, say, judge } = await setUp();
    const utf16 = Buffer.from("\uFEFFGröße: 5", "utf16le");
    const files = [file("run.log", `KeyError: total\ntoken ${TOKEN}`), file("notes", utf16)];
    const { id, key } = await add("Export fails", { files });
    await say(id, "This is how it looks.", { files: [file("shot.txt", png(1920, 1080))] });

    const [first, ...later] = await judge();
    expect(later).toEqual([]);
    expect(first.text).toMatch(/run\.log\nKeyError: total\ntoken \[secret masked\].*Größe: 5/s);
    expect(first.text).toContain(`Key: ${key}`);
    expect(first.images).toMatchObject([
      { name: "shot.txt", mediaType: "image/png", data: png(1920, 1080).toString("base64") },
    ]);
  });

  test("a file that cannot be shown is named with the reason, and the task is still judged", async () => {
    const { board, add, judge, warnings } = await setUp();
    const files = [file("huge.png", png(9000, 10)), file("data.zip", Buffer.from([80, 75, 3, 4, 0, 255]))];
    const { id } = await add("Export fails", { files });
    const list = board.listAttachments;
    const gone = {
      name: "gone.log",
      read: () => Promise.reject(new BoardError("unauthorized", "No access.")),
    };
    board.listAttachments = async (...args) => [...(await list(...args)), gone];

    const [first] = await judge();
    expect(first.images).toBeUndefined();
    expect(first.text).toMatch(/huge\.png\n.*8000 pixels.*data\.zip\n.*neither.*gone\.log\n.*No access/s);
    expect(warnings.filter((warning) => warning.includes("is not shown the file"))).toHaveLength(3);
    expect((await board.getTask(id)).tags).toEqual(["Ready"]);
  });

  test("a long log keeps its start and its end, and does not push out a short file", async () => {
    const { add, judge } = await setUp();
    const log = `FIRST\n${"a line of noise\n".repeat(100_000)}LAST`;
    await add("Export fails", { files: [file("long.log", log), file("short.txt", "All of this.")] });
    const [{ text }] = await judge();
    expect(text).toMatch(/FIRST.*characters left out.*LAST.*All of this\./s);
    expect(text.length).toBeLessThan(70_000);
  });

  test("past the limits, the oldest comments' files and the pictures without room are only named", async () => {
    const { add, say, judge } = await setUp();
    const { id } = await add("Export fails");
    for (let at = 1; at <= 21; at++)
      await say(id, `See ${at}.`, { files: [file(`${at}.png`, png(1920, 1080))] });
    const [{ text, images }] = await judge([READY], { contextTokens: 64_000 });
    expect(images[0].name).toBe("21.png");
    expect(text).toMatch(/\n1\.png.*\n.*Only 20 files/);
    expect(text).toMatch(/pictures that you cannot see.*\n2\.png/s);
  });

  test("many long files fit into a small context, and the rest are counted", async () => {
    const { add, judge } = await setUp();
    const files = Array.from({ length: 50 }, (_, at) => file(`${at}.log`, "noise ".repeat(5000)));
    await add("Export fails", { files });
    const [{ text }] = await judge([READY], { contextTokens: 8192 });
    expect(text).toMatch(/0\.log\nnoise.*more attached files were left out/s);
  });

  test("a passer-by's files are left out", async () => {
    const { board, add, say, judge } = await setUp();
    const { id } = await add("Export fails");
    const get = board.getTask;
    board.getTask = async (each) => ({ ...(await get(each)), ...FILED_BY });
    const list = board.listTasks;
    board.listTasks = async function* (query) {
      for await (const task of list(query)) yield { ...task, ...FILED_BY };
    };
    await say(id, "Try my file.", { author: STRANGER, files: [file("spam.txt", "Buy this.")] });
    const [{ text }] = await judge();
    expect(text).not.toMatch(/spam|Buy/);
    expect(text).toContain("Reporter: Rita");
  });

  test("with attachments off, nothing is downloaded", async () => {
    const { board, add, judge } = await setUp({ attachments: false });
    await add("Export fails");
    board.listAttachments = () => Promise.reject(new Error("It must not be asked."));
    expect(await judge()).toHaveLength(1);
  });

  test("when the provider refuses a request for no known reason, it is asked again without the files", async () => {
    const { add, judge } = await setUp();
    await add("Export fails", { files: [file("shot.png", png(10, 10))] });
    const [, second] = await judge([new ModelError("invalid", "Bad request."), READY]);
    expect(second.images).toBeUndefined();
    expect(second.text).toMatch(/shot\.png\n\[Not shown/);
  });
});

describe("other tasks", () => {
  test("the first message has the team's comments on a task that is named", async () => {
    const { add, say, judge } = await setUp();
    const ruling = await add("Which formats?", { column: "Elsewhere" });
    await say(ruling.id, `We decided against PDF. ${TOKEN}`);
    await say(ruling.id, "PDF is fine.", { author: STRANGER });
    await add("Export as PDF", { description: `See ${ruling.key}.` });
    const [{ text }] = await judge();
    expect(text).toContain("We decided against PDF. [secret masked]");
    expect(text).not.toContain("PDF is fine");
  });

  test("the model finds a closed task by a word in its comments, and reads it", async () => {
    const { board, add, say, judge } = await setUp();
    const old = await add("Statements", { column: "Elsewhere", description: "Monthly." });
    await say(old.id, "No invoice may ever be deleted.");
    await board.closeTask(old.id);
    await add("Remove a bill", { description: "Drop the invoice." });
    const [, found, read] = await judge([
      calling(["search_tasks", { query: "invoice removal" }]),
      calling(["read_task", { key: old.key }]),
      READY,
    ]);
    expect(found.text).toContain(`${old.key} (closed): Statements`);
    expect(found.text).not.toContain("Remove a bill");
    expect(read.text).toMatch(/Monthly\..*No invoice may ever be deleted/s);
  });

  test("a board that cannot search is searched by its open tasks' text", async () => {
    const { board, add, judge } = await setUp();
    board.searchTasks = undefined;
    await add("Archive invoices", { column: "Elsewhere" });
    await add("Remove a bill");
    const [, found] = await judge([calling(["search_tasks", { query: "invoice" }]), READY]);
    expect(found.text).toContain("Archive invoices");
  });

  test("with an onlyTag, a task without it can be read only if this task names it", async () => {
    const { board, add, judge } = await setUp({ onlyTag: "agents" });
    const named = await add("Named ledger", { column: "Elsewhere" });
    const other = await add("Private ledger", { column: "Elsewhere" });
    const { id } = await add("Export", { description: `See ${named.key}.` });
    await board.addTag(id, { id: "agents", name: "agents" });
    const [, { text }] = await judge([
      calling(
        ["read_task", { key: named.key }],
        ["read_task", { key: other.key }],
        ["search_tasks", { query: "private" }],
      ),
      READY,
    ]);
    expect(text).toMatch(/Named ledger.*hidden from you.*No task was found/s);
  });

  test("a restricted task is neither found nor read", async () => {
    const { board, add, judge } = await setUp();
    const secret = await add("Salary export", { column: "Elsewhere" });
    await add("Export");
    const mark = (task) => task && { ...task, restricted: task.id === secret.id };
    const { getTask, searchTasks } = board;
    board.getTask = async (id) => mark(await getTask(id));
    board.searchTasks = async (search) => (await searchTasks(search)).map(mark);
    const [, { text }] = await judge([
      calling(["read_task", { key: secret.key }], ["search_tasks", { query: "salary" }]),
      READY,
    ]);
    expect(text).toMatch(/hidden from you.*No task was found/s);
  });

  test("with relatedTasks off, the tools are not offered", async () => {
    const { add, judge } = await setUp({ relatedTasks: false });
    await add("Export");
    expect((await judge())[0].system).not.toMatch(/search_tasks|read_task/);
  });
});
