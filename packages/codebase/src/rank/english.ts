const COMMON = new Set(
  `a about after all also am an and any are as at be because been before being but by can cannot could did do does
  doesn don each for from get gets had has have he her here his how i if in into is isn it its just like may me
  might more most must my no not now of on one only or other our out please same see seems shall she should so some
  such than thanks that the their them then there these they think this those to too up us use used using ve very
  want was we were what when where whether which while who why will with would you your`.split(/\s+/),
);

/** Whether a word is too common in English to say anything about a file. */
export function isCommonWord(word: string): boolean {
  return COMMON.has(word.toLowerCase());
}

const REPORTING =
  /^(?:bugs?|issues?|problems?|errors?|fix(?:es|ed)?|break(?:s|ing)?|broken?|crash(?:es|ed|ing)?|fail(?:s|ed|ing|ure)?|throws?|raises?|wrong(?:ly)?|(?:in)?correct(?:ly)?|(?:im)?proper(?:ly)?|(?:un)?expected|actual(?:ly)?|currently|instead|works?|working|causes?|happens?|different|possible|add|allow|make|support|example|following)$/i;

/** Whether a word appears in any bug report or feature request, whatever its subject is. */
export function isReportWord(word: string): boolean {
  return REPORTING.test(word);
}

/** Other forms of a lower-case word: `export` for `exporting`. A form that is no word matches nothing. */
export function variantsOf(word: string): string[] {
  if (!/^[a-z]{3,20}$/.test(word)) return [];
  const stem = word.replace(/(?<=...)(?:ies|ied|y|ing|ed|es|e|(?<![su])s)$/, "");
  const endings = /(?:ies|ied|y)$/.test(word)
    ? ["y", "ies", "ied", "ying", "ys"]
    : ["", "e", "s", "es", "ed", "ing"];
  const forms = endings.map((ending) => stem + ending);
  if (/(.)\1(?:ing|ed)$/.test(word)) forms.push(stem.slice(0, -1));
  return forms.filter((form) => form !== word && !COMMON.has(form));
}
