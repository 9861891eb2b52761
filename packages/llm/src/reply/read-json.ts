/** A value, or what is wrong with the reply, in words for the model. */
export type Reading<T> = { value: T } | { problem: string };

/** Finds the one JSON object in a reply, past any `<think>` text, code fence or prose. It never fixes JSON. */
export function readJson(reply: string): Reading<unknown> {
  const text = withoutThinking(reply.trim()).trim();
  if (text === "") return { problem: "The reply was empty." };
  const whole = parse(text);
  if ("value" in whole) return whole;

  const { objects, cut } = topLevelObjects(text);
  if (cut) return { problem: "The JSON ended before it was complete." };
  const [first] = objects;
  if (first === undefined) return { problem: "The reply held no JSON object." };
  // One of several may be quoted from the task, so none is taken for the answer.
  if (objects.some((other) => other !== first))
    return { problem: "The reply held more than one JSON object." };
  return parse(first);
}

function parse(text: string): Reading<unknown> {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { problem: "The reply was not valid JSON." };
  }
}

/** Some servers put the opening tag into the prompt, so that the reply holds only the closing one. */
function withoutThinking(text: string): string {
  if (text.startsWith("{") || text.startsWith("```")) return text;
  const end = /<\/think(?:ing)?>/i.exec(text);
  if (end) return text.slice(end.index + end[0].length);
  return /^<think(?:ing)?>/i.test(text) ? "" : text;
}

function topLevelObjects(text: string): { objects: string[]; cut: boolean } {
  const objects: string[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    if (end === undefined) return { objects, cut: true };
    objects.push(text.slice(match.index, end));
    opening.lastIndex = end;
  }
  return { objects, cut: false };
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}
