/** Finding a typed word among the names of the examples. It has no DOM. */

const MOST_SUGGESTIONS = 5;

/** The word's place, in the typed letter case if there is such a one, or else in any. Or −1. */
export function findWord(words: readonly string[], typed: string): number {
  const [word, lower] = [typed.trim(), typed.trim().toLowerCase()];
  const exact = words.indexOf(word);
  return exact >= 0 ? exact : words.findIndex((other) => other.toLowerCase() === lower);
}

/** Words that begin as the typed one does, and then those that are a slip or two away from it. */
export function suggestWords(words: readonly string[], typed: string): string[] {
  const text = typed.trim().toLowerCase();
  const mostSlips = text.length > 4 ? 2 : 1;
  const distance = (word: string) => {
    if (word.startsWith(text)) return 0;
    return Math.abs(word.length - text.length) > mostSlips ? Infinity : editDistance(word, text);
  };
  return words
    .map((word) => ({ word, slips: distance(word.toLowerCase()) }))
    .filter(({ slips }) => slips <= mostSlips)
    .sort((first, second) => first.slips - second.slips)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ word }) => word);
}

/** Levenshtein's: the fewest letters to insert, delete or replace. */
function editDistance(first: string, second: string): number {
  let above = Array.from({ length: second.length + 1 }, (_, j) => j);
  for (let i = 0; i < first.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < second.length; j++) {
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + +(first[i] !== second[j])));
    }
    above = row;
  }
  return above[second.length];
}
