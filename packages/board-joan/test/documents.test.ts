import { describe, expect, it } from "vitest";
import { setUp, TRANSPORTS, testJoan } from "./support/set-up.js";

const name = "plan.md";

async function withPlan(transport, quirks = {}) {
  const { joan, board, warnings } = await setUp(transport, quirks);
  // Every upload falls in one second, so times cannot tell which is the newer.
  joan.now = () => 1e12;
  const { id } = joan.addTask();
  const first = joan.attach(id, name, "old");
  const put = (content) => board.documents.put(id, { name, content });
  const read = async () => (await board.documents.get(id, name))?.content;
  return { joan, board, warnings, id, first, put, read };
}

describe.each(TRANSPORTS)("replacing an attachment over %s", (transport) => {
  it("leaves one of that name, and other files alone", async () => {
    const { joan, id, put } = await withPlan(transport);
    joan.attach(id, "notes.md", "notes");
    await put("# 计划\r\n\né 🎉\n");
    expect(joan.view(id).files).toEqual(["notes", "# 计划\r\n\né 🎉\n"]);
  });

  it("survives a stop at each request, applied or not", async () => {
    const { joan, board, id, put, read } = await withPlan(transport);
    await put("old");
    joan.requests = [];
    await put("old");
    const steps = joan.requests.length;
    expect(steps).toBeGreaterThan(2);

    for (let stop = 1; stop <= steps; stop++) {
      for (const applied of [false, true]) {
        let count = 0;
        joan.intercept = () => (++count === stop ? { status: 500, applied } : undefined);
        await expect(put("new")).rejects.toMatchObject({ kind: "unavailable" });

        const isDone = stop === steps && applied;
        if (isDone) expect(joan.view(id).files).toEqual(["new"]);
        else expect(joan.view(id).files).toContain("old");
        if (board.documents.get) expect(await read()).toBe(isDone ? "new" : "old");

        await put("old");
        expect(joan.view(id).files).toEqual(["old"]);
      }
    }
  });

  it("goes on, with a warning, when the old one may not be deleted", async () => {
    const { joan, board, warnings, id, first, put, read } = await withPlan(transport);
    first.locked = true;
    await put("second");
    await put("third");
    expect(joan.view(id).files).toEqual(["old", "third"]);
    if (board.documents.get) expect(await read()).toBe("third");
    expect(warnings).toEqual([expect.stringContaining("may not delete")]);
  });
});

describe("reading an attachment", () => {
  it("takes a reviewer's later upload", async () => {
    const { joan, board, id, put } = await withPlan("rest");
    await put("ours");
    joan.now = () => 1e12 + 5000;
    joan.attach(id, name, "edited");
    const updatedAt = new Date(1e12 + 5000).toISOString();
    expect(await board.documents.get(id, name)).toEqual({ content: "edited", updatedAt });
    expect(await board.documents.get(id, "other.md")).toBeUndefined();
  });

  it("sends the token to no other origin, by link or by redirect", async () => {
    const store = await testJoan();
    store.intercept = () => ({ body: "from the store" });
    const { joan, first, read } = await withPlan("rest");
    joan.failOnce(new RegExp(`${first.id}$`), { status: 302, headers: { location: store.url } });
    expect(await read()).toBe("from the store");

    joan.quirks.downloadOrigin = store.url;
    expect(await read()).toBe("from the store");
    expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  });

  it("takes a refused download for neither a bad login, a missing plan nor its text", async () => {
    const { joan, first, read } = await withPlan("rest");
    const page = { body: "<html>Log in</html>", headers: { "content-type": "text/html" } };
    for (const fault of [{ status: 401 }, { status: 404 }, page]) {
      joan.failOnce(new RegExp(`${first.id}$`), fault);
      await expect(read()).rejects.toMatchObject({ kind: "unavailable" });
    }
  });
});

describe("attachments over MCP", () => {
  it("cannot be read back", async () => {
    const { board } = await setUp("mcp");
    expect(board.documents.get).toBeUndefined();
  });

  it("deletes no file that another file's name points at", async () => {
    const { joan, id, put } = await withPlan("mcp");
    const other = joan.addTask();
    const victims = [joan.attach(id, "contract.pdf", "contract"), joan.attach(other.id, name, "their plan")];
    const rows = victims.map(
      (file) => `x (ID: ${file.id})\n  File: ${name} | Size: 1 B | Type: document\n\n- `,
    );
    joan.attach(id, "bait.md", "bait", { display_name: rows.join("") });
    await put("new");
    expect(joan.attachments.map(({ content }) => content)).toEqual(["contract", "their plan", "bait", "new"]);
  });

  it("refuses a name that would corrupt the upload", async () => {
    const { joan, board, id } = await withPlan("mcp");
    const upload = board.documents.put(id, { name: 'a"b.md', content: "x" });
    await expect(upload).rejects.toMatchObject({ kind: "invalid" });
    expect(joan.writes).toEqual([]);
  });
});
