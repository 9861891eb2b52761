import { tokensOf } from "./page.js";
import { FILES } from "./repository.js";

/** The Markdown that people read. Prompts and fixtures are left out. */
export const PAGES = FILES.filter((file) => file.endsWith(".md") && !/\/(src|fixtures)\//.test(file));

/** Each `ts` block, after enough blank lines that a compiler's line numbers are those of the page. */
export function typescriptBlocks(page: string): string[] {
  return tokensOf(page)
    .filter(({ type, info }) => type === "fence" && /^(ts|typescript)\b/.test(info))
    .map(({ content, map }) => "\n".repeat((map?.[0] ?? 0) + 1) + content);
}

/** The targets of links and images that have no scheme. */
export function relativeLinks(page: string): string[] {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => String(token.attrGet("href") ?? token.attrGet("src") ?? ""))
    .filter((target) => target !== "" && !URL.canParse(target))
    .map(decodeURI);
}

/** The anchors that GitHub gives to a page's headings. */
export function anchors(page: string): string[] {
  const tokens = tokensOf(page);
  return tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ children }) => (children ?? []).map(({ content }) => content).join(""))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
}
