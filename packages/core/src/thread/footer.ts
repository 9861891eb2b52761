// The agents usually post under a person's account, so each of their comments ends in a footer that says what it is.
// There are two spellings of the same fields:
//
//   <!-- joan-agents · v1 · plan · id 3fa9c1 · text 0k3j2h1g9f8e7d6c · by rules -->   where the tracker hides it
//   joan-agents · v2 · plan · i3fa9c1 t0k3j2h1g · by rules                            where people see it
//
// Releases 0.1 and 0.2 wrote the first spelling in the open. Their footers are the ones that have `input`.

import * as z from "zod";
import { RECOMMENDATION_KINDS } from "../contracts/verdict.js";
import { type Node, parseBlocks, splitLines, textOf, withoutIdLinks } from "../markdown/tree.js";
import { withoutPostscript } from "./postscript.js";

const PREFIX = "joan-agents";
const SEPARATOR = " · ";

const KINDS = [
  "ready",
  "questions",
  "invalid",
  "plan",
  "part",
  "closing",
  "notice",
  "note",
  "answer",
  "check",
  "split",
  "pause",
  "reply",
] as const;

const hash = z.string().regex(/^[0-9a-z]{4,16}$/);
const countedHash = z.string().regex(/^\d{1,9}\/[0-9a-z]{4,16}$/);
const hashList = z.string().regex(/^[0-9a-z-]+$/);

// Unknown fields are ignored, so adding one needs no new version.
const footerSchema = z.object({
  kind: z.enum(KINDS),
  /** Unique in its thread. */
  id: hash,
  /** On a verdict or plan: the fingerprint of the title and the description that it read. */
  text: hash.optional(),
  /** On a verdict or plan: how many comments it read, and the fingerprint of their ids and content. */
  read: countedHash.optional(),
  /** On a verdict or plan: the earlier comments that it did not read, because their authors did not count. */
  skipped: hashList.optional(),
  /** The fingerprint of the plan or split that is offered for approval, or that was handed over. */
  doc: hash.optional(),
  /** On a plan comment that only summarises its plan: the fingerprint of that summary. */
  summary: hash.optional(),
  /** On a plan: a short hash of each sub-task, to tell later how the plan was edited. */
  items: hashList.optional(),
  /** On a plan that is kept in the thread: how many numbered comments hold it. 0 means this comment. */
  parts: z.coerce.number().int().min(0).optional(),
  /** The number of one such comment, or of one task of a split. */
  part: z.coerce.number().int().min(1).optional(),
  /** On a numbered comment: the id of its plan. */
  of: hash.optional(),
  /** On a plan: it answers Joan's rejection tag, which must therefore come off. */
  after: z.literal("rejection").optional(),
  /** On questions: what they recommend. */
  rec: z.enum(RECOMMENDATION_KINDS).optional(),
  /** How far an approved split has come. */
  split: z.enum(["started", "created", "done"]).optional(),
  /** What a notice, note, answer or check responds to, so that it is posted once. */
  to: hash.optional(),
  /** On the result of `verify`: the commit that was checked. */
  checked: z.string().optional(),
  /** On questions and pauses, which either agent can post. */
  from: z.enum(["ba", "architect"]).optional(),
  /** How many paragraphs above the footer are a postscript. */
  ps: z.coerce.number().int().min(1).optional(),
  /** `rules`, or the model that judged. */
  by: z.string().optional(),

  // Only releases 0.1 and 0.2 wrote these, and the kind `reply`. `old-footers.ts` reads them.
  input: hash.optional(),
  req: hash.optional(),
  saw: countedHash.optional(),
});

export type Footer = z.infer<typeof footerSchema>;

/** The letter that stands for each field in a visible footer. */
const LETTERS: Partial<Record<keyof Footer, string>> = {
  id: "i",
  text: "t",
  read: "r",
  skipped: "x",
  doc: "d",
  summary: "s",
  items: "m",
  parts: "p",
  part: "n",
  of: "o",
  after: "a",
  rec: "k",
  split: "l",
  to: "e",
  checked: "c",
  from: "f",
  ps: "w",
};

/** A visible footer keeps only the first half of each fingerprint. */
const shortened = (value: unknown): string => String(value).replace(/([0-9a-z]{8})[0-9a-z]{8}$/, "$1");

/** Whether a footer's field holds this fingerprint, whole or shortened. */
export const matches = (stored: string | undefined, actual: string): boolean =>
  stored !== undefined && actual.startsWith(stored);

export function renderFooter({ kind, by, ...rest }: Footer, isHidden: boolean): string {
  const order = Object.keys(footerSchema.shape);
  const fields = Object.entries(rest)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  // Two hyphens in a row could end an HTML comment.
  const judge = by ? [`by ${by.replace(/[^A-Za-z0-9.:/]+/g, "-").slice(0, 60)}`] : [];
  const spelledOut = [PREFIX, "v1", kind, ...fields.map((field) => field.join(" ")), ...judge].join(
    SEPARATOR,
  );
  if (isHidden) return `<!-- ${spelledOut} -->`;
  // An earlier release saved this plan, and stopped before it posted the comment.
  if (rest.input) return spelledOut;
  const packed = fields.map(([name, value]) => LETTERS[name as keyof Footer] + shortened(value));
  return [PREFIX, "v2", kind, packed.join(" "), ...judge].join(SEPARATOR);
}

/** `unknown` is a kind of comment that this release does not know, and `newer` a format that it cannot read. */
export type ParsedFooter = Footer | "unknown" | "newer";

function unpack(packed: string): [string, string][] {
  return packed.split(/\s+/).flatMap((token): [string, string][] => {
    const [name] = Object.entries(LETTERS).find(([, letter]) => token.startsWith(letter)) ?? [];
    return name ? [[name, token.slice(1)]] : [];
  });
}

function parseFooter(line: string): ParsedFooter | undefined {
  const bare = line.trim().replace(/^<!--(.*)-->$/, "$1");
  const [prefix, version = "", kind = "", ...fields] = bare.split("·").map((field) => field.trim());
  if (prefix !== PREFIX || !/^v\d+$/.test(version) || !kind) return undefined;
  if (version !== "v1" && version !== "v2") return "newer";
  if (!KINDS.some((known) => known === kind)) return "unknown";
  const packed = version === "v2" ? unpack(fields.shift() ?? "") : [];
  const pairs = fields.map((field) => field.split(/\s+/, 2));
  const { data } = footerSchema.safeParse({ ...Object.fromEntries([...packed, ...pairs]), kind });
  return data ?? (version === "v2" ? "newer" : undefined);
}

/** The footer in a text's last line, found without parsing the text. It may be inside a quote or a code block. */
export function footerInLastLine(text: string): ParsedFooter | undefined {
  const trimmed = text.trimEnd();
  return parseFooter(trimmed.slice(trimmed.lastIndexOf("\n") + 1));
}

/** Markdown that has been parsed and separated from its footer. */
export interface SplitBody {
  footer: ParsedFooter | undefined;
  text: string;
  blocks: Node[];
}

/** A footer counts only as the last line of the last paragraph: not in a quote, a list or code. */
export function splitFooter(markdown: string): SplitBody {
  const blocks = parseBlocks(markdown);
  const last = blocks.at(-1);
  const isPlain = last?.type === "paragraph" && last.children.at(-1)?.type !== "code_inline";
  const lines = isPlain ? textOf(last).trim().split("\n") : [];
  const footer = parseFooter(lines.at(-1) ?? "");
  if (!last || !footer) return { footer: undefined, text: markdown, blocks };
  const hasPostscript = typeof footer === "object" && lines.length === 1;
  const kept = withoutPostscript(blocks.slice(0, -1), hasPostscript ? (footer.ps ?? 0) : 0);
  const end = kept.length < blocks.length - 1 ? blocks[kept.length]?.lines[0] : last.lines[1] - 1;
  const above = splitLines(markdown).slice(0, end).join("").trimEnd();
  const text = withoutIdLinks(above);
  const isParsed = lines.length === 1 && text === above;
  return { footer, text, blocks: isParsed ? kept : parseBlocks(text) };
}
