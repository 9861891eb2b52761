// The proxy is set for the whole process, so these tests run the built CLI.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./support/cli.js";

/** A server on loopback that notes each request and refuses it. */
async function listener() {
  const seen: { target: string; credentials?: string }[] = [];
  const note = ({ method, url, headers }) =>
    seen.push({ target: `${method} ${url}`, credentials: headers["proxy-authorization"] });
  const server = createServer((request, response) => {
    note(request);
    response.writeHead(401, { "content-type": "application/json" }).end('{"message":"No."}');
  });
  server.on("connect", (request, socket) => {
    note(request);
    // The test may end, and kill the client, before it has read this.
    socket.on("error", () => undefined);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const onGitHub = (apiUrl: string) =>
  workspace(
    {
      ".joan-agents.json": {
        board: { type: "github", repo: "acme/shop", apiUrl },
        llm: { provider: "none" },
      },
    },
    { GITHUB_TOKEN: "dummy-token" },
  );

test("HTTP_PROXY carries requests unless NO_PROXY lists the host, and doctor names it without its password", async () => {
  const [service, proxy] = [await listener(), await listener()];
  const project = onGitHub(`http://${service.host}`);
  const env = { HTTP_PROXY: `kim:p%40ss@${proxy.host}` };

  const { stdout, stderr } = await project.spawn(["doctor"], { env }).done;
  expect(stdout).toContain(`The proxy is http://${proxy.host}.`);
  expect(stdout + stderr).not.toMatch(/p(%40|@)ss/);
  expect(service.seen).toEqual([]);
  expect(proxy.seen[0]).toEqual({
    target: expect.stringContaining(`GET http://${service.host}/`),
    credentials: `Basic ${btoa("kim:p@ss")}`,
  });

  proxy.seen.length = 0;
  await project.spawn(["task", "list"], { env: { ...env, no_proxy: "127.0.0.1" } }).done;
  expect([proxy.seen.length, service.seen.length > 0]).toEqual([0, true]);
});

test("HTTPS_PROXY is asked for a tunnel", async () => {
  const [service, proxy] = [await listener(), await listener()];
  onGitHub(`https://${service.host}`).spawn(["task", "list"], {
    env: { HTTPS_PROXY: `http://${proxy.host}` },
  });
  await expect.poll(() => proxy.seen[0]?.target, { timeout: 30_000 }).toBe(`CONNECT ${service.host}`);
});
