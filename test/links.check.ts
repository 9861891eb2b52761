import { posix } from "node:path";
import { expect, test } from "vitest";
import { anchors, PAGES, relativeLinks } from "./support/markdown.js";
import { FILES } from "./support/repository.js";

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? posix.join(posix.dirname(page), path).replace(/\/$/, "") : page;
  if (!FILES.some((file) => file === target || file.startsWith(`${target}/`))) return false;
  return !anchor || !target.endsWith(".md") || anchors(target).includes(anchor);
}

test("every relative link leads to a file, and to a heading if it names one", () => {
  const links = PAGES.flatMap((page) => relativeLinks(page).map((link) => ({ page, link })));
  expect(links).not.toEqual([]);
  const broken = links.filter(({ page, link }) => !resolves(page, link));
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});
