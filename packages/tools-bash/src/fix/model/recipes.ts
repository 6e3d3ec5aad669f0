/** What the model is told about one kind of finding, and what its rewrite may change. */
export interface Recipe {
  hint: string;
  example: readonly [before: string, after: string];
  /** Whether the model gets only the expansion. Given a whole command, a small model tends to leave it unchanged. */
  expansion?: true;
  /** How even a correct rewrite behaves differently from the original. */
  effect?: string;
  /**
   * With `spacing`, only these characters may be added or removed, which fixes a line that fails today. Otherwise the
   * rewrite may add the commands in `adds` and drop the words in `drops`, and must behave the same when it is run.
   */
  allows: { spacing: RegExp } | { adds: readonly string[]; drops?: readonly string[] };
}

const FILTER = ["printf", "echo"];

const RECIPES: readonly (readonly [codes: readonly number[], recipe: Recipe])[] = [
  [
    [1007, 1068, 2283, 2284, 2285, 2290],
    { hint: "Remove the spaces around the =.", example: ["size = 10", "size=10"], allows: { spacing: /[ \t]/g } },
  ],
  [
    [1020, 1035, 1069, 1099, 1108, 2077, 2171],
    {
      hint: "Put a space on each side of every bracket and operator.",
      example: ['[ "$a"="b"]', '[ "$a" = "b" ]'],
      allows: { spacing: /[ \t]/g },
    },
  ],
  [
    [1066, 1086, 2281],
    {
      hint: "Remove the $ before the name that is assigned.",
      example: ["$size=10", "size=10"],
      allows: { spacing: /^\$/g },
    },
  ],
  [
    [1010],
    {
      hint: "Put double quotes around the keyword.",
      example: ["echo all then", 'echo all "then"'],
      allows: { adds: [] },
    },
  ],
  [
    [1087],
    {
      hint: "Put braces around the variable's name only.",
      example: ['grep "$a[0-9]"', 'grep "${a}[0-9]"'],
      allows: { adds: [] },
    },
  ],
  [
    [3060],
    {
      expansion: true,
      hint: "Use sed. End its script with g only if the original has //.",
      example: ["b=${a//old/new}", `b=$(printf '%s\\n' "$a" | sed 's/old/new/g')`],
      allows: { adds: [...FILTER, "sed", "tr"] },
    },
  ],
  [
    [3059],
    {
      expansion: true,
      hint: "Use tr. ^^ makes upper case, and ,, makes lower case.",
      example: ["b=${a^^}", `b=$(printf '%s\\n' "$a" | tr '[:lower:]' '[:upper:]')`],
      allows: { adds: [...FILTER, "tr", "cut"] },
    },
  ],
  [
    [3057],
    {
      expansion: true,
      effect: "in a value of several lines, cut takes a part of each",
      hint: "Use cut -c FIRST-LAST. FIRST is the offset plus 1. LAST is the offset plus the length, or empty if there is no length.",
      example: ["b=${a:0:4}", `b=$(printf '%s\\n' "$a" | cut -c 1-4)`],
      allows: { adds: [...FILTER, "cut"], drops: ["\\d+"] },
    },
  ],
  [
    [3010, 3015],
    {
      effect: "in a value of several lines, grep is satisfied by any one of them",
      hint: "Use [ ] with quoted variables, and grep -Eq for =~.",
      example: ["[[ $a =~ ^v[0-9]+$ ]]", `printf '%s\\n' "$a" | grep -Eq '^v[0-9]+$'`],
      allows: { adds: [...FILTER, "grep", "[", "test"] },
    },
  ],
  [
    [3006, 3018, 3019, 3039],
    {
      hint: "Use name=$(( )) with plain + - * /.",
      example: ["let n++", "n=$((n + 1))"],
      allows: { adds: ["["], drops: ["let", "\\d+"] },
    },
  ],
  [
    [3011],
    {
      hint: "Pipe the text in from printf.",
      example: ['sort <<< "$a"', `printf '%s\\n' "$a" | sort`],
      allows: { adds: FILTER },
    },
  ],
  [
    [2186],
    {
      hint: "Use mktemp.",
      example: ["f=$(tempfile)", "f=$(mktemp)"],
      allows: { spacing: /\b(tempfile|mktemp)(?=\s*[)`])/g },
    },
  ],
];

/** For any other finding, only quotes and escapes may change, and the command must do the same. */
const QUOTING_ONLY: Recipe = {
  hint: "Change only quotes or escapes.",
  example: ["echo then {x}", 'echo "then" "{x}"'],
  allows: { adds: [] },
};

/** Returns undefined for a bashism that has no recipe, since no change of quotes could port it. */
export function recipeFor(code: number): Recipe | undefined {
  return RECIPES.find(([codes]) => codes.includes(code))?.[1] ?? (code < 3000 ? QUOTING_ONLY : undefined);
}
