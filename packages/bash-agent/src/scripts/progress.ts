import { printable, type Turn } from "@gaia/core";

/** Puts a line such as "Formatting deploy.sh (3 of 12)" in the front end's status. `index` counts from 0. */
export function showProgress(
  { emit }: Pick<Turn, "emit">,
  verb: string,
  name: string,
  index: number,
  total: number,
): void {
  const count = total > 1 ? ` (${index + 1} of ${total})` : "";
  emit({ type: "progress", phase: "scripts", message: `${verb} ${printable(name)}${count}` });
}
