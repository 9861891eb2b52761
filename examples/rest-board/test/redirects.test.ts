import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { restBoard } from "../src/index.js";

it("does not take a redirected write for a success", async () => {
  const server = createServer(({ url }, response) => {
    response.writeHead(url === "/moved" ? 200 : 303, { location: "/moved" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const board = restBoard({ url: `http://127.0.0.1:${server.address().port}`, token: "demo" });
  await expect(board.editTask("1", { title: "New" })).rejects.toThrow(/redirect/);
});
