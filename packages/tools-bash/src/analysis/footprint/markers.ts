// These markers are Unicode noncharacters, which are reserved for internal use. A command that holds one is not
// analysed.

/** Text that is only known when the command runs. */
export const UNKNOWN = "\uFDD0";
/** Stands for any file name in a folder whose content is unknown, such as one that an archive was unpacked into. */
export const ANY_NAME = "\uFDD1";
/** Marks a program's output whose real lines may be fewer than these, or in another order. */
export const SOME_LINES = "\uFDD2";

/** Whether all of a text is known before the command runs. */
export function isKnown(text: string): boolean {
  return !/[\uFDD0-\uFDD2]/.test(text);
}
