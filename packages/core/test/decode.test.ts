import { decodeText } from "@joan-agents/core/config";
import { expect, it } from "vitest";

it.each<[string, string, BufferEncoding]>([
  ["UTF-8 whose first accent comes late", `${"A plain row\n".repeat(20_000)}Café`, "utf8"],
  ["UTF-8 that starts like an image", "BMW's café", "utf8"],
  ["Windows-1252 with colour codes", "\x1b[31mCafé\x1b[0m", "latin1"],
  ["UTF-16 with no byte-order mark", `title\n${"€5 ".repeat(40)}`, "utf16le"],
  ["UTF-8 with a zero byte", "title,description\nCafé “x”,\0log \n", "utf8"],
  ["an empty file", "", "utf8"],
])("reads %s", (_, text, encoding) => {
  expect(decodeText(Buffer.from(text, encoding))).toBe(text);
});

it.each([
  ["a stray byte", "Café für Müller\nna", [0xef, 0x76, 0x65]],
  ["a stray byte after a byte-order mark", "\uFEFFtitle\nna", [0xef, 0x76, 0xef, 0x76]],
  ["a letter that is cut off", "Café\n日", [0xe6, 0x9c]],
])("refuses UTF-8 with %s, and names the line", (_, text, rest) => {
  expect(() => decodeText(Buffer.concat([Buffer.from(text), Buffer.from(rest)]))).toThrow("Line 2");
});
