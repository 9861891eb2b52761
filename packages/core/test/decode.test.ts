import { decodeText } from "@joan-agents/core/config";
import { expect, it } from "vitest";

it.each<[string, string, BufferEncoding]>([
  ["UTF-8 whose first accent comes late", `${"A plain row\n".repeat(20_000)}Café`, "utf8"],
  ["UTF-8 that starts like an image", "BMW's café", "utf8"],
  ["UTF-8 with colour codes", "\x1b[31mCafé\x1b[0m", "utf8"],
  ["UTF-16 with its mark", "\uFEFFtitle\n€5", "utf16le"],
  ["a log with a zero byte", `title,description\nCafé “x”,${"A line of the log. ".repeat(5)}\0\n`, "utf8"],
  ["a log that quotes a damaged letter", "It prints caf\uFFFD", "utf8"],
  ["an empty file", "", "utf8"],
])("reads %s", (_, text, encoding) => {
  expect(decodeText(Buffer.from(text, encoding))).toBe(text.replace("\uFEFF", ""));
});

it.each([
  ["a stray byte", "Café für Müller\nna", [0xef, 0x76, 0x65]],
  ["a stray byte after a byte-order mark", "\uFEFFtitle\nna", [0xef, 0x76, 0xef, 0x76]],
  ["a letter that is cut off", "Café\n日", [0xe6, 0x9c]],
])("refuses UTF-8 with %s", (_, text, rest) => {
  expect(() => decodeText(Buffer.concat([Buffer.from(text), Buffer.from(rest)]))).toThrow("Save it as UTF-8");
});
