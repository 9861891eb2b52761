import { generateKeyPairSync } from "node:crypto";
import { registerSecret } from "@joan-agents/core/adapter";
import { maskSecrets } from "@joan-agents/core/internal";
import { describe, expect, test } from "vitest";
import { team } from "./support/team.js";

const filler = (length: number) => "aB3x".repeat(length).slice(0, length);

describe("maskSecrets", () => {
  test.each([
    ["sk-ant-api03-", 60],
    ["sk-proj-", 60],
    ["{KEY:-sk-proj-", 60],
    ["ghp_", 36],
    ["x\\nghp_", 36],
    ["Bearer%20ghp_", 36],
    ["github_pat_", 60],
    ["lin_api_", 40],
    ["xoxb-", 40],
    ["sk_live_", 24],
    ["AIza", 35],
    ["ATATT3", 80],
    ["gsk_", 52],
    ["hvs.", 90],
    ["shpat_", 32],
    ["Authorization: token ", 40],
    ["_authToken=", 36],
    ["Authorization: Bearer ", 40],
    ["aws_secret_access_key = ", 40],
  ])("%s…", (prefix, length) => {
    const masked = maskSecrets(`key: "${prefix}${filler(length)}", next`);
    expect(masked).toMatch(/^key: ".*\[secret masked\]", next$/);
    expect(masked).not.toContain("aB3x");
  });

  test.each([
    'const apiKey = "%";',
    "'client_secret' => '%',",
    "  POSTGRES_PASSWORD: %",
    "export SHOP_TOKEN=%",
  ])("a random value under a secret's name: %s", (line) =>
    expect(maskSecrets(line.replace("%", filler(16)))).toBe(line.replace("%", "[secret masked]")),
  );

  test("a password in a URL", () => {
    expect(maskSecrets("postgres://app:hunter22@db/app")).toBe("postgres://app:[secret masked]@db/app");
  });

  test("a private key, keeping line numbers", () => {
    const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
    const masked = maskSecrets([begin, filler(64), filler(64), "aB3x==", end, "after"].join("\n"));
    expect(masked.split("\n")).toEqual([`${begin}[secret masked]`, "", "", "", end, "after"]);
  });

  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const pem = String(privateKey.export({ type: "pkcs8", format: "pem" })).trim();
  const eachLine = (wrap: (line: string) => string) => pem.split("\n").map(wrap).join("\n");

  test.each(["", "a", "ab"])("a private key in JSON that is in base64, at the offset of %j", (padding) => {
    const encoded = Buffer.from(JSON.stringify({ id: padding, private_key: pem })).toString("base64");
    expect(maskSecrets(encoded)).not.toContain(encoded.slice(200, 220));
  });

  test("a private key in short lines", () => {
    const lines = pem.replace(/[\w+/]{16}/g, "$&\n").replaceAll("\n\n", "\n");
    expect(maskSecrets(lines)).not.toMatch(/[\w+/]{16}/);
  });

  test.each([
    ["concatenated strings", eachLine((line) => `    "${line}\\n" +`)],
    ["a list", eachLine((line) => `'${line}',`)],
    ["a comment", eachLine((line) => `# ${line}`)],
    ["a diff", eachLine((line) => `12 +  * ${line}`)],
    ["JSON in JSON", JSON.stringify(JSON.stringify(pem).replaceAll("/", "\\/"))],
    ["XML", pem.replaceAll("\n", "&#10;")],
    ["a URL", pem.replaceAll("\n", "%0A").replaceAll(" ", "%20")],
    ["a file with PEM headers", pem.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES,0A1B\n\n")],
    ["a cut text", pem.slice(0, 500)],
    ["no header", pem.split("\n").slice(1, -1).join("\n")],
    ["base64", Buffer.from(pem).toString("base64")],
    ["a JSON Web Key", JSON.stringify({ ...privateKey.export({ format: "jwk" }), n: "" })],
  ])("a private key in %s", (_, wrapped) => {
    const masked = maskSecrets(`before\n${wrapped}\n\nafter`);
    expect(masked).not.toMatch(/[\w+]{20}/);
    expect(masked).toMatch(/^before\n.*\nafter$/s);
    expect(masked.split("\n")).toHaveLength(wrapped.split("\n").length + 3);
  });

  test("a registered value of any shape, but not a placeholder", () => {
    for (const value of [" 0f9e/8d7c+6b5a ", "postgres", "none"]) registerSecret(value);
    expect(maskSecrets("a=0f9e/8d7c+6b5a&b=0f9e%2F8d7c%2B6b5a postgres none")).toBe(
      "a=[secret masked]&b=[secret masked] postgres none",
    );
  });

  test.each([
    "task-ant-colony-optimisation-for-the-scheduler",
    "http://localhost:3000/users/@me",
    "token: base64EncodedToken",
    'password = "correct-horse-battery"',
    "secret = sha256(i18n4users)",
    "redis://user:$PASSWORD@host",
    'if (line === "-----BEGIN PRIVATE KEY-----") start();',
    "commit 3f9a1c2e3f9a1c2e3f9a1c2e3f9a1c2e3f9a1c2e",
  ])("leaves %s alone", (text) => {
    expect(maskSecrets(text)).toBe(text);
  });
});

test("keeps a secret in a title out of the branch, the events and the summary", async () => {
  const secret = `ghp_${"a1b2c3".repeat(6)}`;
  const t = team();
  t.add({ title: `Rotate ${secret} now` });
  t.add({ title: `Revoke ${secret}`, tags: ["Ready"] });
  const summary = await t.run();
  expect(t.last("1")).toContain("`feature/rotate-now`");
  expect(JSON.stringify([summary, t.events, t.bodies("1"), t.card("1").document])).not.toContain("a1b2c3");
});
