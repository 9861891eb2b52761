import { decodeText } from "@joan-agents/core/config";
import { expect, it } from "vitest";

it.each<[string, string, BufferEncoding]>([
  ["UTF-8 whose first accent comes late", `${"A plain row\n".repeat(20_000)}Café`, "utf8"],
  ["UTF-8 that starts like an image", "BMW's café", "utf8"],
  ["Windows-1252 with colour codes", "\x1b[31mCafé\x1b[0m", "latin1"],
  ["an empty file", "", "utf8"],
])("reads %s", (_, text, encoding) => {
  expect(decodeText(Buffer.from(text, encoding))).toBe(text);
});
