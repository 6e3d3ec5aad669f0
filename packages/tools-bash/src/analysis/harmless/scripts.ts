const SED_ADDRESS = String.raw`(?:\+?\d+|\$|/(?:[^/\\[\n]|\\.|\[[^\]/\\[\n]+\])*/)`;
const SED_TEXT = String.raw`(?:(?!\1)[^\\[\n]|\\.|\[(?:(?!\1)[^\]\\[\n])+\])*`;
const SED_ACTION = String.raw`(?:[pdq=]|s([/|#,:@])${SED_TEXT}\1${SED_TEXT}\1[gipI\d]*)`;
const SED_RANGE = `(?:${SED_ADDRESS}I?(?:,${SED_ADDRESS}I?)? ?)?(?:! ?)?`;
const SED_FILTER = new RegExp(`^(?:${SED_RANGE}(?:\\{ *(?!$)|${SED_ACTION}(?:;? *\\})*(?:; *|$)))+$`);

/** sed's language can write and execute, so only a script of p, d, q, =, s and braces counts as a filter. */
export function isSedFilter(script: string): boolean {
  return SED_FILTER.test(script);
}

/** jq reaches the environment and other files only by these names. After a dot they are fields. */
export function isJqFilter(filter: string): boolean {
  return !/(?<![.\w])(env|ENV|import|include|modulemeta)\b/.test(filter);
}

/** `-v` names a variable to set, and so does the argument of `%n`. */
export function isPlainFormat(format: string): boolean {
  return !/^-|%[^a-zA-Z%]*[hjlLtz]*n/.test(format.replaceAll("%%", " "));
}
