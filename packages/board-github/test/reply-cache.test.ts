import { expect, test } from "vitest";
import { createReplyCache } from "../src/reply-cache.js";

test("a full cache forgets what was used least recently", () => {
  const cache = createReplyCache();
  const third = "x".repeat(11_000_000);
  for (const url of ["a", "a", "b", "c"]) cache.set(url, third);
  cache.get("a");
  cache.set("d", third);
  expect(["a", "b", "c", "d"].filter((url) => cache.get(url))).toEqual(["a", "c", "d"]);
});
