const STOP_WORDS = new Set(
  `a an and are as at bash be by can did do does for from give has have here how i if in into is it its me my n need of on
  one or please print script sh shell should show so take tell that the their them there these this to use want was were
  what which whose with write you`.split(/\s+/),
);
const SAME_AS: Readonly<Record<string, string>> = {
  directory: "folder",
  directories: "folder",
  dir: "folder",
  subdirectory: "subfolder",
  subdirectories: "subfolder",
};

/** The words of a text that say what it is about, without their English endings. */
export function keywords(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => word.length > 1 && !STOP_WORDS.has(word)).map(stem));
}

function stem(word: string): string {
  const plain = Object.hasOwn(SAME_AS, word) ? (SAME_AS[word] as string) : word;
  return plain.replace(/(?<=.{3})(ies|ied|y)$/, "i").replace(/(?<=.{3})(ing|ed|es|e|(?<!s)s)$/, "");
}

/** The items that share words with a query, best first. Rare words count most, and long texts a little less. */
export function rank<Item>(
  query: string,
  items: readonly Item[],
  describe: (item: Item) => string,
): { item: Item; score: number; shared: number }[] {
  const wanted = [...keywords(query)];
  const texts = items.map((item) => ({ item, words: keywords(describe(item)) }));
  const weight = new Map(
    wanted.map((word) => [word, Math.log(1 + texts.length / texts.filter(({ words }) => words.has(word)).length)]),
  );
  return texts
    .map(({ item, words }) => {
      const shared = wanted.filter((word) => words.has(word));
      const sum = shared.reduce((total, word) => total + (weight.get(word) ?? 0), 0);
      return { item, score: sum / (1 + words.size / 20), shared: shared.length };
    })
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.score - a.score);
}
