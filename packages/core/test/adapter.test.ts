import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { memoryBoard } from "@joan-agents/board-memory";
import { BoardError, boardClient } from "@joan-agents/core";
import { all, checkedUrl, createHttp, paged, retryAfterMs, verifiedBody } from "@joan-agents/core/adapter";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";

const TOKEN = "dummy-token";

/** A server that gives each request the reply `[status, headers, body]`, and a client of it. */
async function tracker(reply, options = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ route: `${request.method} ${request.url}`, token: request.headers["private-token"] });
    const [status, headers = {}, body = "{}"] = reply(request);
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const http = createHttp({ service: "Acme", baseUrl, auth: { "private-token": TOKEN }, ...options });
  return { http, requests, baseUrl };
}

describe("Retry-After", () => {
  const now = 1_800_000_000_000;
  it.each([
    ["120", 120_000],
    ["1.5", 1500],
    ["0", 1000],
    [String(now / 1000 + 90), 90_000],
    [String(now + 90_000), 90_000],
    [String(now / 1000 - 90), 1000],
    [new Date(now + 90_000).toUTCString(), 90_000],
    [new Date(now + 90_000).toISOString(), 90_000],
    ["99999999", 3_600_000],
    ["9".repeat(400), 3_600_000],
    ["-5", undefined],
    ["soon", undefined],
  ])("reads %.20s as %s ms", (value, wait) => {
    expect(retryAfterMs(new Headers({ "retry-after": value, date: new Date(now).toUTCString() }))).toBe(wait);
  });

  it("is capped too when an adapter reads it by itself", async () => {
    const limit = new BoardError("rate-limited", "Slow down.", { retryAfterMs: now });
    const client = boardClient({ board: { ...memoryBoard(), describe: () => Promise.reject(limit) } });
    await expect(client.columns()).rejects.toMatchObject({ kind: "rate-limited", retryAfterMs: 3_600_000 });
  });

  it("as an epoch time makes a rate limit last until then", async () => {
    const { http } = await tracker(() => [429, { "retry-after": Math.round(Date.now() / 1000) + 30 }]);
    await expect(http.send("GET", "/")).rejects.toSatisfy(
      ({ kind, retryAfterMs }) => kind === "rate-limited" && retryAfterMs > 20_000 && retryAfterMs < 40_000,
    );
  });
});

describe("a request", () => {
  it.each([301, 302, 303, 307, 308])("that writes is not sent on after a %i", async (status) => {
    const { http, requests } = await tracker(() => [status, { location: "/elsewhere" }]);
    await expect(http.send("POST", "/cards", { body: {}, follow: true })).rejects.toThrow(/redirect/);
    expect(requests).toHaveLength(1);
  });

  it("that downloads takes the token to no other origin", async () => {
    const storage = await tracker(() => [200, {}, "File"]);
    const { http, requests } = await tracker(() => [303, { location: `${storage.baseUrl}/file` }]);
    expect((await http.send("GET", "/file", { follow: true })).text).toBe("File");
    expect([...requests, ...storage.requests].map(({ token }) => token)).toEqual([TOKEN, undefined]);
  });

  it("for an attachment goes only to the tracker's hosts, and stops at the size limit", async () => {
    const storage = await tracker(() => [200, {}, "File"]);
    const { http } = await tracker(() => [303, { location: `${storage.baseUrl}/file` }, ""]);
    for (const path of ["/file", `${storage.baseUrl}/file`]) {
      await expect(http.download(path)).rejects.toMatchObject({ kind: "forbidden" });
    }
    expect(storage.requests).toEqual([]);

    const isFileHost = ({ origin }) => origin === storage.baseUrl;
    expect(String(await http.download("/file", { isFileHost }))).toBe("File");
    await expect(http.download("/file", { isFileHost, maxBytes: 3 })).rejects.toMatchObject({
      kind: "invalid",
    });
    expect(storage.requests.map(({ token }) => token)).toEqual([undefined, undefined]);
  });

  it("for an attachment does not take a sign-in page for the file", async () => {
    const { http } = await tracker(() => [200, { "content-type": "text/html" }, "<form>"]);
    await expect(http.download("/file")).rejects.toThrow("a web page");
  });

  it("fails on a reply that is too large", async () => {
    const { http } = await tracker(() => [200, {}, "x".repeat(2000)], { maxBytes: 1000 });
    await expect(http.send("GET", "/")).rejects.toThrow("larger than 1000 bytes");
  });

  it("can fail with a 200, in the tracker's words and without the token", async () => {
    const explain = ({ text }) => ({ kind: "auth", said: text });
    const { http } = await tracker(() => [200, {}, `Bad\n${TOKEN}.`], {
      explain,
      remedies: { auth: "Renew it." },
    });
    await expect(http.send("GET", "/me", { accept: [200] })).rejects.toMatchObject({
      kind: "auth",
      message: "Acme refused GET /me (Bad [redacted]). Renew it.",
    });
  });
});

it("follows Link to the last page, and gives up on pages that never end", async () => {
  const { http, requests, baseUrl } = await tracker(({ url }) =>
    url.includes("page") ? [200, {}, "[2]"] : [200, { link: `<${baseUrl}/cards?page=2>; rel="next"` }, "[1]"],
  );
  expect(await all(http.list("/cards", z.array(z.number()), { query: { state: "open" } }))).toEqual([1, 2]);
  expect(requests.map(({ route }) => route)).toEqual(["GET /cards?state=open", "GET /cards?page=2"]);
  const endless = paged("Acme", async (page = 1) => ({ items: [], next: page + 1 }));
  await expect(all(endless)).rejects.toMatchObject({ kind: "unavailable" });
});

it.each(["http://tracker.example", "http://127.0.0.1.example", "https://me:pw@tracker.example", "tracker"])(
  "refuses the address %s",
  (url) => expect(() => checkedUrl(url, "The address")).toThrow(/^The address must/),
);

it("takes a delivery only with the signature of its body", async () => {
  const webhook = { service: "Acme", secret: "secret", variable: "ACME_SECRET", signature: "x-signature" };
  const hex = createHmac("sha256", "secret").update("{}").digest("hex");
  const deliver = (body, signature) =>
    verifiedBody(
      new Request("http://localhost", { method: "POST", body, headers: { "x-signature": signature } }),
      webhook,
    );
  expect([await deliver("{}", hex), await deliver("{}", `sha256=${hex}`)]).toEqual(["{}", "{}"]);
  await expect(deliver("[]", hex)).rejects.toMatchObject({ kind: "auth" });
});
