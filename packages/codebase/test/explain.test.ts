import { expect, test } from "vitest";
import { open } from "./tree.js";

const SHELF = `class Cursor:
    def __iter__(self):
        return frozen and thawed and stock and correctly and breaks

class Shelf:
    def __iter__(self):
        pass
    def discard(self):
        return frozen, thawed, stock, frozen, thawed, stock
    def only(self):
        pass
    def count_items(self):
        pass

if WINDOWS:
    def grab_handle():
        pass
`;

async function best(title: string, body = "") {
  const codebase = await open({ "shop/store/shelf.py": SHELF, "shop/other.py": "" });
  return (await codebase.rank({ title, description: body }))[0];
}

test("what the title names comes first, then what the body names", async () => {
  const file = await best("Shelf.only() loses frozen stock", "It is thawed after count_items().");
  expect(file?.symbols).toEqual(["Shelf.only", "Shelf", "Shelf.count_items"]);
});

test("a definition that only holds the text's words is not pointed to", async () => {
  expect((await best("Frozen stock is thawed", "See __iter__."))?.symbols).toEqual([]);
});

test("a frame names a function only in its own file", async () => {
  const frame = (path: string) => `File "/srv/${path}", line 3, in count_items\n  pass`;
  expect((await best("Frozen stock", frame("shop/store/shelf.py")))?.symbols).toEqual(["Shelf.count_items"]);
  expect((await best("Frozen stock", frame("lib/pool.py")))?.symbols).toEqual([]);
});

test("a function under an `if` belongs to no class", async () => {
  expect((await best("grab_handle hangs"))?.symbols).toEqual(["grab_handle"]);
});

test("reasons leave out the words of any report, and loose words beside direct evidence", async () => {
  expect((await best("Stock breaks, not correctly"))?.reasons).toEqual(["mentions `Stock`"]);
  expect((await best("count_items misses frozen stock in the store"))?.reasons).toEqual([
    "defines `count_items`",
  ]);
});
