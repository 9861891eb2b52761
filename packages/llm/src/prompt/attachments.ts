import type { BriefAttachment, Image } from "@joan-agents/core";
import { asData } from "./data.js";
import { estimateTokens, fairShare } from "./tokens.js";

/** Every later round pays for the files again, so they are capped even in a large context. */
const MAX_TOKENS = 20_000;
/** What a block's tags and label take. */
const FRAME_TOKENS = 50;
/** This is enough for a file's name and its first lines. */
const MIN_FILE_TOKENS = 50;
/** Claude bills a token for each square of 28 pixels, and scales larger pictures down. Other models bill less. */
const PIXELS_PER_TOKEN = 28 * 28;
const MAX_IMAGE_TOKENS = 4784;

// People choose the names, so those go inside the block.
function textOf({ name, author, text, image, problem }: BriefAttachment): string {
  const content = text ?? (image ? "[A picture.]" : `[Not shown. ${problem}]`);
  return `${name}${author ? `, attached by ${author}` : ""}\n${content}`;
}

/** Attached files as `asData` blocks, in about `maxTokens`. The longest are shortened first. Pictures are only named. */
export function renderAttachments(attachments: BriefAttachment[], maxTokens: number): string[] {
  const count = Math.max(1, Math.floor(maxTokens / (FRAME_TOKENS + MIN_FILE_TOKENS)));
  const texts = attachments.slice(0, count).map(textOf);
  const room = Math.min(maxTokens, MAX_TOKENS) - texts.length * FRAME_TOKENS;
  const share = Math.max(MIN_FILE_TOKENS, fairShare(texts.map(estimateTokens), room));
  const blocks = texts.map((text) => asData("an attached file", text, { maxTokens: share }));
  const leftOut = attachments.length - blocks.length;
  return leftOut > 0 ? [...blocks, `[${leftOut} more attached files were left out.]`] : blocks;
}

/** A cautious guess at what pictures cost. */
export function imageTokens(images: readonly Image[] = []): number {
  return images.reduce(
    (total, { pixels = Number.POSITIVE_INFINITY }) =>
      total + Math.min(MAX_IMAGE_TOKENS, Math.ceil(pixels / PIXELS_PER_TOKEN)),
    0,
  );
}

/** Tells a model of pictures that it is not sent. */
export function unseenImagesNote(images: readonly Image[]): string {
  const names = asData("names of the pictures", images.map(({ name }) => name).join("\n"));
  return `There are pictures that you cannot see. Do not guess what they show.\n\n${names}`;
}
