import { codeOf, escaped, pictureOf } from "./display.ts";

const MAX_NAMED = 4;
/** Characters that are taken for the ASCII one before them: typographic forms, and Cyrillic and Greek letters. */
const FORMS = `'‘’‚‛′ʼ´ "“”„‟″ -‐‑‒–—―− /⁄∕ :꞉∶ *∗ ~˜∼ aа cс eе iі jј oоο pр sѕ xх× yу
  AАΑ BВΒ CС EЕΕ HНΗ IІΙ KКΚ MМΜ NΝ OОΟ PРΡ TТΤ XХΧ YΥ ZΖ`;
const PLAIN = new Map(FORMS.split(/\s+/).flatMap(([plain = "", ...forms]) => forms.map((form) => [form, plain])));
/** Full-width ASCII, ligatures, the ellipsis and the micro sign. */
const COMPATIBLE = /[\uFF01-\uFF5E\uFB00-\uFB06…µ]/;
const KINDS: readonly [RegExp, string][] = [
  [/[\u00a0\u2007\u202f]/, "a no-break space"],
  [/\p{Zs}/u, "a special space"],
  [/\p{Default_Ignorable_Code_Point}|\p{Cc}/u, "invisible"],
  [/\p{M}/u, "a separate accent"],
];

/** A form that is the same for texts that look the same. Line breaks stay where they are. */
export function appearanceOf(text: string): string {
  return text.normalize().replace(/[^\t\n -~]/gu, (character) => {
    if (/\p{Default_Ignorable_Code_Point}/u.test(character)) return "";
    if (/\p{Zs}/u.test(character)) return " ";
    if (/\p{Cc}/u.test(character)) return pictureOf(character);
    return PLAIN.get(character) ?? (COMPATIBLE.test(character) ? character.normalize("NFKC") : character);
  });
}

/** The same for a file's name, around which nobody sees a space or a CR. */
export function nameAppearance(name: string): string {
  return appearanceOf(name.trim());
}

/** A clause on how the `actual` text differs from the `given` one that looks like it: "has U+00A0 (…)". */
export function differenceOf(actual: string, given: string): string {
  const [extra, missing] = [onlyIn(actual, given), onlyIn(given, actual)];
  const clauses = [extra && `has ${extra}`, missing && `does not have ${missing}`].filter(Boolean);
  return clauses.join(", and ") || "has its spaces or look-alike characters in other places";
}

/** A text as a JSON string, in which the characters that `given` lacks are escaped, to be copied into a call. */
export function spelledOut(actual: string, given: string): string {
  return JSON.stringify(actual).replace(/[^ -~]/gu, (each) => (given.includes(each) ? each : escaped(each)));
}

function onlyIn(text: string, other: string): string {
  const odd = [...new Set(text.match(/[^\t\n -~]/gu))].filter((character) => !other.includes(character));
  const describe = (character: string): string =>
    `${codeOf(character)} (${KINDS.find(([kind]) => kind.test(character))?.[1] ?? character})`;
  return odd.slice(0, MAX_NAMED).map(describe).join(", ");
}
