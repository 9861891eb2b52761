const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L}){2,}/gu;
const FILLER = new Set(
  "an and are as at be by can do does for in is it its must of on or shall should that the this to what when which will with".split(
    " ",
  ),
);
const STEM_LENGTH = 5;

/** The words that carry a sentence's meaning, cut to their stems, to tell whether two sentences say the same. */
export function stemsOf(text: string): Set<string> {
  const words = (text.toLowerCase().match(WORD) ?? []).filter((word) => !FILLER.has(word));
  return new Set(
    words.map((word) => (/\d/.test(word) ? word : word.replace(/s$/, "").slice(0, STEM_LENGTH))),
  );
}

/** The share of `stems` that `others` has too. Of none, it has all. */
export function shareIn(stems: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return stems.size === 0 ? 1 : [...stems].filter((stem) => others.has(stem)).length / stems.size;
}
