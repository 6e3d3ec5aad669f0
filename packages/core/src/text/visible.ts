/** Controls other than newline and tab, and the marks that reorder text. */
const ACTIVE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
/** Those, and all else that takes no room or passes for a space. */
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Makes untrusted text safe for a terminal, by spelling out the control characters that would act on it. */
export function visible(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(ACTIVE, spelled);
}

/** As `visible`, for text that the user is to approve: nothing in it may go unseen. */
export function fullyVisible(text: string): string {
  return text.replace(HIDDEN, spelled);
}

/** The start of a text, on one line. */
export function oneLine(text: string, length: number): string {
  const characters = [
    ...visible(
      text
        .slice(0, 4 * length + 1)
        .toWellFormed()
        .replace(/\s*\n\s*/g, " ⏎ ")
        .replaceAll("\t", " "),
    ),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

function spelled(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x20 || code === 0x7f) return `^${String.fromCharCode(code ^ 0x40)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}
