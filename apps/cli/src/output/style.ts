// A style is held as a random marker, not as an escape sequence. `render` first neutralises every escape sequence
// in the text and then turns the markers into ours, so a task's text cannot style the terminal.
const MARK = `\0${Math.random().toString(36).slice(2)}\0`;

const paint =
  (open: number, close: number) =>
  (text: string): string =>
    `${MARK}${open}${MARK}${text}${MARK}${close}${MARK}`;

/** Styles for text that goes to `Output`, which shows them only on a terminal. Pad text before styling it. */
export const style = {
  bold: paint(1, 22),
  dim: paint(2, 22),
  red: paint(31, 39),
  green: paint(32, 39),
  yellow: paint(33, 39),
  cyan: paint(36, 39),
};

// Control characters other than tab and line feed, and those that reorder text on screen.
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const spellOut = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Escapes the characters that would control a terminal. In JSON, the result still parses to the same text. */
export const neutralise = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, spellOut);

/** Text that is safe for a terminal, with or without its styles. */
export function render(text: string, colour: boolean): string {
  const showStyle = (code: string): string => (colour ? `\x1b[${code}m` : "");
  return text
    .split(MARK)
    .map((part, at) => (at % 2 === 0 ? neutralise(part) : showStyle(part)))
    .join("");
}
