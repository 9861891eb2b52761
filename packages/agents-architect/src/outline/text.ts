/** Text on one line, cut at a word if it is too long, and never inside a code span. */
export function oneLine(text: string, maxLength: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= maxLength) return line;
  const cut = line.slice(0, maxLength - 2).replace(/[\ud800-\udbff]$/, "");
  const space = cut.lastIndexOf(" ");
  const kept = space > maxLength / 2 ? cut.slice(0, space) : cut;
  return `${kept}${kept.split("`").length % 2 === 0 ? "`" : ""}…`;
}

export function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** `a`, `a and b`, `a, b and c`. */
export function listOf(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

export function sentence(text: string): string {
  return /[.!?…。:]["”)]?$/.test(text) ? text : `${text}.`;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
