import * as z from "zod";
import { RECOMMENDATION_KINDS } from "../contracts/verdict.js";
import { type Node, parseBlocks, splitLines, textOf, withoutIdLinks } from "../markdown/tree.js";

const PREFIX = "joan-agents";
const SEPARATOR = " · ";
const VERSION = 1;

const digest = z.string().regex(/^[0-9a-f]{16}$/);

// Fields that this version does not know are ignored, so adding one needs no new version.
const footerSchema = z.object({
  kind: z.enum(["ready", "questions", "invalid", "plan", "part", "closing", "reply", "pause"]),
  /** Unique in its thread. */
  id: digest,
  /** The fingerprint of what was judged or answered. */
  input: digest,
  /** On a Ready verdict and a proposed split: the fingerprint of the requirements alone. */
  req: digest.optional(),
  /** On a plan, a proposed split and the reply to an edit: the fingerprint of what is up for approval. */
  doc: digest.optional(),
  /** On a plan: a short digest of each of its parts, to tell later how it was edited. */
  items: z
    .string()
    .regex(/^[a-z0-9-]{1,700}$/)
    .optional(),
  /** On a plan comment that only sums its plan up: the fingerprint of that summary. */
  summary: digest.optional(),
  /** On a verdict and a plan: how many comments by people it read, and their fingerprint. The first release lacks it. */
  read: z
    .string()
    .regex(/^\d{1,9}\/[0-9a-f]{8}$/)
    .optional(),
  /** On a plan: the last comment that it saw, as its position and a digest of its id. */
  saw: z
    .string()
    .regex(/^\d{1,9}\/[0-9a-f]{6}$/)
    .optional(),
  /** On a plan: it answers the rejection tag, which is therefore to come off. */
  after: z.literal("rejection").optional(),
  /** On a plan that is read from the thread: how many numbered comments hold it. 0 means this comment. */
  parts: z.coerce.number().int().min(0).optional(),
  /** On questions: what they recommend. */
  rec: z.enum(RECOMMENDATION_KINDS).optional(),
  /** On a reply: how far an approved split has come. */
  split: z.enum(["started", "created", "done"]).optional(),
  /** On a numbered comment, or the reply about one part of a split: its number, and the id of its plan. */
  part: z.coerce.number().int().min(1).optional(),
  of: digest.optional(),
  /** On the result of `verify`: the branch's commit. */
  checked: z.string().optional(),
  /** `rules`, or the model that judged. */
  by: z.string().optional(),
});

/** The last line of each agent comment: `joan-agents · v1 · {kind} · id {id} · input {fingerprint} · …`. */
export type Footer = z.infer<typeof footerSchema>;

function renderFooter(footer: Footer): string {
  const by = footer.by?.replace(/[^A-Za-z0-9.:/-]+/g, "-").slice(0, 60) || undefined;
  const values: Record<string, unknown> = { ...footer, by };
  const fields = Object.keys(footerSchema.shape)
    .filter((key) => key !== "kind" && values[key] !== undefined)
    .map((key) => `${key} ${values[key]}`);
  return [PREFIX, `v${VERSION}`, footer.kind, ...fields].join(SEPARATOR);
}

export function withFooter(markdown: string, footer: Footer): string {
  return `${markdown}\n\n${renderFooter(footer)}`;
}

/** Markdown that has been parsed, and parted from its footer. */
export interface SplitBody {
  /** `newer` when a later release wrote it in a format that this one does not know. */
  footer: Footer | "newer" | undefined;
  text: string;
  blocks: Node[];
}

function parseFooter(line: string): SplitBody["footer"] {
  const [prefix, version = "", kind, ...fields] = line.split("·").map((part) => part.trim());
  if (prefix !== PREFIX || !/^v\d+$/.test(version)) return undefined;
  if (Number(version.slice(1)) > VERSION) return "newer";
  const pairs = fields.map((field) => field.split(/\s+/, 2));
  return footerSchema.safeParse({ ...Object.fromEntries(pairs), kind }).data;
}

/** The footer in a text's last line, for a text that is too much to parse. It may stand in a quote or in code. */
export function unparsedFooter(text: string): SplitBody["footer"] {
  return parseFooter(text.trimEnd().slice(text.trimEnd().lastIndexOf("\n") + 1));
}

/** A footer counts only as the last line of the last paragraph: not in a quote, a list or code. */
export function splitFooter(markdown: string): SplitBody {
  const blocks = parseBlocks(markdown);
  const last = blocks.at(-1);
  const isPlain = last?.type === "paragraph" && last.children.at(-1)?.type !== "code_inline";
  const lines = isPlain ? textOf(last).trim().split("\n") : [];
  const footer = parseFooter(lines.at(-1) ?? "");
  if (!last || !footer) return { footer: undefined, text: markdown, blocks };
  const above = splitLines(markdown)
    .slice(0, last.lines[1] - 1)
    .join("")
    .trimEnd();
  const text = withoutIdLinks(above);
  const isParsed = lines.length === 1 && text === above;
  return { footer, text, blocks: isParsed ? blocks.slice(0, -1) : parseBlocks(text) };
}
