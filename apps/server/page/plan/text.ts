/** Without Markdown's marks, for a place that can hold no links, such as a button. */
export const plain = (text: string): string => text.replace(/\\(\p{P})|`|\*\*/gu, "$1");
