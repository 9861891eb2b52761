/** Removes Markdown's marks, for a place that cannot hold links, such as a button. */
export const plain = (text: string): string => text.replace(/\\(\p{P})|`|\*\*/gu, "$1");
