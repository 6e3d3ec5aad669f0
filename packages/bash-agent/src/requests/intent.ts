/** What can be done to a file. */
export type Effect = "deleted" | "moved" | "compressed" | "rewrote" | "changed the mode of" | "created";

/** The English words that ask for each effect. */
const ASKED_BY: Readonly<Record<Effect, RegExp>> = {
  deleted:
    /\b(delet|remov|eras|wip|purg|prun|clean|clear|discard|drop|rotat|dedup|de-dup|sync|mirror|get(s|ting)? rid|empt(y|ies) (the|out)|rm\b|keep(s|ing)? (only|just|the (\w+ )?(last|latest|newest|\d|n\b)))/,
  moved:
    /\b(mov|renam|mv\b|organi[sz]|sorts?\b|put|flatten|archiv|rotat|prefix|suffix|lower|upper|chang(e|es|ing)\b|convert|replac|(re)?number(s|ing)? (the|them|each|all)|group|tid(y|ies)|trash)/,
  compressed: /\b(compress|decompress|uncompress|g?(un)?zip|b?(un)?zip2|xz|zstd|unpack|untar|extract|archiv|rotat)/,
  rewrote:
    /\b(replac|chang(e|es|ing)\b|edit(s|ing)?\b|updat(e|es|ing)\b|sets?\b|fix|add(s|ing)?\b(?! up)|append|prepend|insert|remov|delet|strip|trim|convert|comments? (\S+ )?out|uncomment|substitut|rewrit|overwrit|truncat|empt(y|ies) (the|out|it|them|\S+\.)|clear|rotat|bump|increas|lower|rais|renam|enabl|disabl|turn|switch|normali[sz]|format|sorts?\b|dedup|cop(y|ies) .* over\b|onto\b|sync|mirror|in[- ]place|sav|writ|log(s|ging)? .*\bto\b)/,
  "changed the mode of":
    /\b(chmod|permission|executable|mode\b|read-?only|readable|writ(e)?able|private|to [0-7]{3}\b)/,
  created:
    /\b(creat|mak|mkdir|touch|generat|writ|sav|stor|cop(y|ie)|cp\b|back(s|ing)? (\S+ )?up|backup|pack(s|ing)?\b|tar\b|(sym)?link \S+ (to|as)\b|split|merg|combin|concat|join|export|new\b|into\b|to (an? )?(\w+ )?file|outputs? .*\bto\b|records? (it|them|the)\b|download|init|set(s|ting)? up|scaffold|snapshot|manifest|log(s|ging)? .*\bto\b)/,
};
/** Matches a clause that says what to leave alone, from a word such as "except" to the next punctuation mark. */
const EXCLUSION =
  /\b(?:don't|do not|never|without|except|apart from|other than|but not|leave|leaving|keep(?:ing)?|skip(?:ping)?|ignor(?:e|ing))\b.*?(?=[,;!?]|\.(?:\s|$)|$)/g;
const ASKS_FOR_SCRIPT =
  /\b(?:write|create|make|generate|save)\b(?: \S+){0,4} (?:script|\S+\.(?:ba)?sh)\b|\b(?:write|save) it\b/g;

export function asksFor(effect: Effect, words: string): boolean {
  return ASKED_BY[effect].test(withoutExclusions(words));
}

/** The clauses of a request that say what to leave alone, in lower case. */
export function exclusionsIn(words: string): string {
  return (words.toLowerCase().replaceAll("’", "'").match(EXCLUSION) ?? []).join("\n");
}

const COMMON_EXTENSIONS = /\b(pdf|jpe?g|png|gif|mp[34]|txt|csv|tmp|bak|json|html|xml|ya?ml|pyc)s?\b(?![./])/g;

/** The file extensions that a request mentions, as in ".log files", "*.tmp" or "the pdfs". */
export function extensionsIn(words: string, named: readonly string[] = []): string[] {
  const text = words.toLowerCase();
  const dotted = [...text.matchAll(/(?<![\w./-])\*?\.([a-z]\w{0,7})\b/g)].map((match) => match[1] ?? "");
  const plain = [...text.matchAll(COMMON_EXTENSIONS)]
    .filter((match) => text[match.index - 1] !== "." && !named.includes(match[0]))
    .map((match) => match[1] ?? "");
  return [...new Set([...dotted, ...plain])].filter((extension) => !["tar", "tgz", "gz"].includes(extension));
}

/** Whether any of a request's words could be asking to change or create files. */
export function asksForChanges(words: string): boolean {
  return Object.values(ASKED_BY).some((pattern) => pattern.test(withoutExclusions(words)));
}

/** A request in lower case, without the clauses that forbid something and without phrases such as "write a script". */
export function withoutExclusions(words: string): string {
  const text = words.toLowerCase().replaceAll("’", "'").replace(ASKS_FOR_SCRIPT, "");
  return text.replace(EXCLUSION, (clause) => (clause.startsWith("keep") ? clause : ""));
}
