import { expect, test } from "vitest";
import { open } from "./tree.js";

async function outline(path: string, ...lines: string[]) {
  const codebase = await open({ [path]: `${lines.join("\n")}\n` });
  return (await codebase.outline(path)).map(
    ({ name, startLine, endLine }) => `${startLine}-${endLine} ${name}`,
  );
}

test("in C, a use of a struct is no definition, and a return type can have its own line", async () => {
  expect(
    await outline(
      "a.c",
      "struct file;",
      "typedef struct entry {",
      "  struct file *file;",
      "} entry_t;",
      "/* Opens it. */",
      "static struct file *open_file(const char *name) {",
      "  struct stat info;",
      "  if (missing(name)) {",
      "    return fail(name,",
      "                2);",
      "  }",
      "  FOREACH(item, list) {",
      "  }",
      "}",
      "",
      "static char **",
      "split(char *text,",
      "      int (*test)(int))",
      "{",
      "}",
    ),
  ).toEqual(["2-4 entry", "5-14 open_file", "16-20 split"]);
});

test("in C++, a macro does not name a class, and a constructor is found", async () => {
  expect(
    await outline(
      "a.cpp",
      "class API_EXPORT Cart : public Base {",
      "public:",
      "  int size() const { return n; }",
      "};",
      "Cart::Cart(int n) : n_(n) {",
      "}",
      "std::vector<int> shop::Cart::items() const {",
      "}",
    ),
  ).toEqual(["1-4 Cart", "3-3 Cart.size", "5-6 Cart.Cart", "7-8 Cart.items"]);
});

test("in Rust, an impl is named after its type, and tests after their module", async () => {
  expect(
    await outline(
      "a.rs",
      "static mut COUNT: u32 = 0;",
      "impl<'a, T: Into<String>> fmt::Display for &'a shop::Cart<T> {",
      "    fn fmt(&self) {",
      "    }",
      "}",
      "#[cfg(test)]",
      "mod tests {",
      "    fn adds() {}",
      "}",
    ),
  ).toEqual(["1-1 COUNT", "2-5 Cart", "3-4 Cart.fmt", "6-9 tests", "8-8 tests.adds"]);
});

test("in Python, a function holds its inner ones and ends before the next statement", async () => {
  expect(
    await outline(
      "a.py",
      "@cached",
      "def outer():",
      "    def inner():",
      "        pass",
      "",
      "    return inner",
      "",
      "if DEBUG:",
      "    def trace():",
      "        pass",
    ),
  ).toEqual(["1-6 outer", "3-4 outer.inner", "9-10 trace"]);
});
