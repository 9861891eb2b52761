import { createHash } from "node:crypto";
import { maskSecrets } from "@joan-agents/core/internal";
import dataRule from "./data.md";
import { clip } from "./tokens.js";

// Unicode's tag characters are invisible to people and readable by models.
const INVISIBLE = /[\u{E0000}-\u{E007F}]/gu;
const LOOKALIKE = /<(?=[\s/]{0,8}untrusted)/gi;

/**
 * Marks untrusted text as data in a prompt, with secrets masked and, past `maxTokens`, the middle visibly left out.
 * The text cannot close the block, whose tag holds a hash of that text. `source` says what the text is.
 */
export function asData(source: string, text: string, options: { maxTokens?: number } = {}): string {
  // Masking comes before clipping, which could cut a secret into a shape that is no longer recognised.
  const safe = maskSecrets(text.replace(INVISIBLE, "")).replace(LOOKALIKE, "&lt;");
  const body = clip(safe, options.maxTokens ?? Number.POSITIVE_INFINITY);
  const tag = `untrusted-${createHash("sha256").update(body).digest("hex").slice(0, 8)}`;
  const label = source.replace(/["<>\p{C}]/gu, " ").slice(0, 200);
  return `<${tag} source="${label}">\n${body}\n</${tag}>`;
}

/** An agent's whole system prompt: its own, the rule for `asData` blocks, and the team's guidance if there is any. */
export function systemPrompt(prompt: string, guidance?: string): string {
  const parts = [prompt, dataRule];
  if (guidance?.trim()) {
    parts.push(
      "## This team's guidance",
      "The team that runs you wrote what follows. Follow it, except where it would change your reply's format.",
      maskSecrets(guidance),
    );
  }
  return parts.map((part) => part.trim()).join("\n\n");
}
