// Prose runs to about four bytes a token, and code and Chinese to about three. Guessing high is the safe side.
const BYTES_PER_TOKEN = 3;

/** A cautious guess at the tokens in a text, for any model. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

const NOTICE_BYTES = 48;
const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** Fits a text into `maxTokens`. It keeps the start and the end, and says how much it left out between them. */
export function clip(text: string, maxTokens: number): string {
  if (estimateTokens(text) <= maxTokens) return text;
  const bytes = Buffer.from(text);
  const room = Math.max(0, Math.floor(maxTokens * BYTES_PER_TOKEN) - NOTICE_BYTES);
  let headEnd = Math.ceil(room * 0.75);
  let tailStart = bytes.length - (room - headEnd);
  while (isContinuation(bytes[headEnd])) headEnd--;
  while (isContinuation(bytes[tailStart])) tailStart++;
  const head = bytes.toString("utf8", 0, headEnd);
  const tail = bytes.toString("utf8", tailStart);
  const omitted = text.length - head.length - tail.length;
  return `${head}\n[… ${omitted} characters left out …]\n${tail}`;
}

/** The highest cap on each size that keeps their sum within `room`. */
export function fairShare(sizes: number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
