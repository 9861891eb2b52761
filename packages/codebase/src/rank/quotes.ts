/** Text in quotation marks, or what follows the name of an error. */
const MESSAGE =
  /(?:Error|Exception|Warning|error|panic): ([^\n]{12,200})|["“]([^"“”\n]{12,200})["”]|(?<!\w)'([^'\n]{12,200})'/g;
const PLAIN_WORDS = /[A-Za-z]+(?:,? [A-Za-z]+){2,}/g;

const RUN_LENGTH = 4;
const MAX_RUNS = 16;

/** Runs of words from the messages that a text quotes. A whole message seldom occurs in code, as it holds values. */
export function quotedRuns(text: string): string[] {
  const runs = new Set<string>();
  for (const match of text.matchAll(MESSAGE)) {
    for (const [phrase] of (match[1] ?? match[2] ?? match[3] ?? "").matchAll(PLAIN_WORDS)) {
      const words = phrase.split(" ");
      for (let start = 0; start === 0 || start + RUN_LENGTH <= words.length; start++) {
        const run = words.slice(start, start + RUN_LENGTH).join(" ");
        if (run.length >= 14) runs.add(run);
      }
    }
  }
  return [...runs].slice(0, MAX_RUNS);
}
