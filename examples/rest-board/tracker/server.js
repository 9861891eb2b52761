// A mock of the tracker that you would write an adapter for. It has the usual quirks: short pages, the
// newest comment first, times in whole seconds, rewritten Markdown, and no attachments.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const PAGE_SIZE = 20;

/** The token `demo` works. `status-503` and the like get that status, to try an adapter's error handling. */
export async function startTracker(port = 0) {
  const names = { lists: new Set(["To Do"]), labels: new Set() };
  const cards = new Map();
  const notes = new Map();
  let serial = 0;
  const stamp = () => ({ number: ++serial, created: Math.floor(Date.now() / 1000) });
  const rewrite = (text) => text.replace(/^( *)- /gm, "$1* ").trim() || null;

  function route(method, { pathname, searchParams }, body) {
    function page(items) {
      const start = Number(searchParams.get("cursor"));
      const end = start + PAGE_SIZE;
      return { items: [...items].slice(start, end), next: end < [...items].length ? String(end) : null };
    }
    const [, collection, number, part, label] = pathname.split("/").map(decodeURIComponent);
    if (body.text?.length > (part === "notes" ? 4000 : 20_000)) throw new Error("too long");
    if (body.text !== undefined) body.text = rewrite(body.text);

    if (collection === "lists" || collection === "labels") {
      if (method === "POST") names[collection].add(body.name);
      return page(names[collection]);
    }
    if (collection !== "cards") return undefined;
    if (number === undefined) {
      if (method === "GET") return page([...cards.values()]);
      const card = { ...body, ...stamp(), archived: false };
      cards.set(String(card.number), card);
      notes.set(card, []);
      return card;
    }

    const card = cards.get(number);
    if (!card) return undefined;
    if (part === "notes") {
      if (method === "GET") return page(notes.get(card));
      notes.get(card).unshift({ ...body, ...stamp(), user: { login: "demo", role: "member" } });
      return notes.get(card)[0];
    }
    if (part === "labels") {
      card.labels = card.labels.filter((name) => name !== label);
      if (method === "PUT") card.labels.push(label);
    }
    return Object.assign(card, body);
  }

  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const reply = (status, body = {}) => response.writeHead(status).end(JSON.stringify(body));
    if (headers.authorization !== "Bearer demo") {
      return reply(Number(/status-([45]\d\d)$/.exec(headers.authorization)?.[1] ?? 401));
    }
    try {
      const body = method === "POST" || method === "PATCH" ? await json(request) : {};
      const result = route(method, new URL(url, "http://localhost"), body);
      reply(result ? 200 : 404, result);
    } catch (error) {
      reply(400, { error: error.message });
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    archive: (number) => Object.assign(cards.get(number), { archived: true }),
    close: () => server.close().closeAllConnections(),
  };
}
