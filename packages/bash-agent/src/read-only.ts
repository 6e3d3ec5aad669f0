/** The slash commands and flags that change files. */
const CHANGING = ["fix", "fmt", "test", "undo", "redo", "edit"];

/** Whether a slash command or flag of this name changes files. With `--check`, it only reports. */
export function changesFiles(name: string, check = false): boolean {
  return CHANGING.includes(name) && !(check && (name === "fix" || name === "fmt"));
}
