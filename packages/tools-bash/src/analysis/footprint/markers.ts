// Unicode keeps these characters for a program's internal use, so they stand for what real text cannot hold.

/** Text that is only known when the command runs. */
export const UNKNOWN = "\uFDD0";
/** The name of any file in a folder whose content cannot be told, such as an unpacked archive. */
export const ANY_NAME = "\uFDD1";
/** Says of a program's output that lines may be missing from it, or come in another order. */
export const SOME_LINES = "\uFDD2";

/** Whether all of a text is known before the command runs. */
export function isKnown(text: string): boolean {
  return !/[\uFDD0-\uFDD2]/.test(text);
}
