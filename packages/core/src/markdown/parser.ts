// markdown-it, set up so that it drops no text and takes linear time on any input.
import MarkdownIt, { type StateBlock } from "markdown-it";

type Parser = InstanceType<typeof MarkdownIt>;

/** A quote is one level, and a list two. */
const MAX_BLOCK_DEPTH = 20;
const MAX_LAZY_LINES = 10_000;

// Each quote looks ahead over every line that might continue it without a `>`, which can be all the lines that
// follow. Once that has happened far more often than in any real text, a quote ends where its markers do.
const lazyLines = new WeakMap<StateBlock, number>();

function endsQuote(state: StateBlock): boolean {
  const count = (lazyLines.get(state) ?? 0) + 1;
  lazyLines.set(state, count);
  return count > MAX_LAZY_LINES;
}

function createParser(tables: boolean): Parser {
  // HTML and link definitions stay text, so that nothing a person wrote is missing from the tree.
  const markdown = new MarkdownIt({ html: false, maxNesting: MAX_BLOCK_DEPTH + 4 }).disable("reference");
  if (!tables) markdown.disable("table");
  markdown.validateLink = () => true;
  markdown.normalizeLink = (url) => url;
  markdown.normalizeLinkText = (url) => url;

  const { ruler } = markdown.block;
  const paragraph = ruler.getRules("").at(-1);
  // Past `maxNesting`, markdown-it skips the rest of the container. Short of that, markers are read as text instead.
  ruler.before("code", "too_deep", (state, ...range) => {
    return state.level >= MAX_BLOCK_DEPTH && paragraph?.(state, ...range) === true;
  });
  ruler.push("too_lazy", endsQuote, { alt: ["blockquote"] });
  return markdown;
}

const parsers = new Map<boolean, Parser>();

/** Made on first use, since many commands read no Markdown. */
export function parser(tables = false): Parser {
  const created = parsers.get(tables) ?? createParser(tables);
  parsers.set(tables, created);
  return created;
}
