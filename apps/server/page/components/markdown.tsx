import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { WithFileLinks } from "./file-link.js";

const parser = MarkdownIt({ html: false, linkify: true });
// A file name such as `setup.py` is not an address.
parser.linkify.set({ fuzzyLink: false });
// Nor is `__init__.py` a bold word.
parser.inline.ruler.before("emphasis", "underscored_name", (state, silent) => {
  const [name] = /^__\w+__/.exec(state.src.slice(state.pos, Math.min(state.posMax, state.pos + 100))) ?? [];
  if (!name) return false;
  if (!silent) state.pending += name;
  state.pos += name.length;
  return true;
});

/** Emphasis can nest without limit, and drawing all of it would overflow the stack. */
const DEEPEST = 50;
const MAX_QUOTED_LINES = 1000;
const TICK_BOX = /^\[([ xX])\] /;

/** Only web and mail addresses become links. Anything else stays text. */
export function OutsideLink({ href, children }: { href: string; children: ComponentChild }): VNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function element(open: Token, children: ComponentChild[], parent: Token | undefined): ComponentChild {
  if (open.hidden) return children;
  if (open.tag === "a") return <OutsideLink href={String(open.attrGet("href"))}>{children}</OutsideLink>;
  if (open.tag === "ol") return <ol start={Number(open.attrGet("start") ?? 1)}>{children}</ol>;
  // Answers 1 and 3 keep their numbers. Only a list that repeats its first number is numbered automatically.
  if (open.tag === "li" && open.info && Number(open.info) !== Number(parent?.attrGet("start") ?? 1))
    return <li value={Number(open.info)}>{children}</li>;
  // The page's own headings come first in the outline.
  if (open.type === "heading_open") return h(`h${Math.min(Number(open.tag[1]) + 2, 6)}`, null, children);
  return h(open.tag, null, children);
}

function leaf(token: Token, startsItem: boolean): ComponentChild {
  switch (token.type) {
    case "inline": {
      const [first, ...rest] = token.children ?? [];
      const box = startsItem && first?.type === "text" && TICK_BOX.exec(first.content);
      if (!box) return draw(token.children ?? []);
      const ticked = box[1] !== " ";
      return [
        <input
          key="box"
          type="checkbox"
          disabled
          checked={ticked}
          aria-label={ticked ? "Done" : "Not done"}
        />,
        first.content.slice(box[0].length),
        draw(rest),
      ];
    }
    case "code_inline":
      return (
        <code>
          <WithFileLinks text={token.content} />
        </code>
      );
    case "text":
      return <WithFileLinks text={token.content} />;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    // Loading an image would tell its host who is reading.
    case "image":
      return (
        <OutsideLink href={String(token.attrGet("src"))}>[image: {token.content || "untitled"}]</OutsideLink>
      );
    default:
      return token.content;
  }
}

/** Builds elements from tokens. No HTML string ever exists, so none can be injected. */
function draw(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  const append = (child: ComponentChild): unknown => (open.at(-1)?.children ?? top).push(child);
  let depth = 0;

  for (const [index, token] of tokens.entries()) {
    if (token.nesting === 0) {
      append(leaf(token, tokens[index - 2]?.type === "list_item_open"));
    } else if (token.nesting === 1) {
      if (++depth <= DEEPEST) open.push({ token, children: [] });
    } else {
      const closed = depth-- <= DEEPEST && open.pop();
      if (closed) append(element(closed.token, closed.children, open.at(-1)?.token));
    }
  }
  return top;
}

/** The parser takes quadratic time over very many quotes, and drops what they nest too deeply. */
function isTangled(text: string): boolean {
  return /(?:> ?){50}/.test(text) || (text.match(/^ {0,3}>/gm)?.length ?? 0) > MAX_QUOTED_LINES;
}

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(
    () => (
      <div class="markdown" dir="auto">
        {isTangled(text) ? <pre>{text}</pre> : draw(parser.parse(text, {}))}
      </div>
    ),
    [text],
  );
}

export function InlineMarkdown({ text }: { text: string }): VNode {
  return useMemo(() => <span class="markdown">{draw(parser.parseInline(text, {}))}</span>, [text]);
}

/** The words without Markdown's marks, for a place that cannot hold links, such as a button. */
export function plain(text: string): string {
  const tokens = parser.parseInline(text, {})[0]?.children ?? [];
  return tokens.map(({ type, content }) => (type.endsWith("break") ? "\n" : content)).join("");
}
