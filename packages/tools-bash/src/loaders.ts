/** Loads the check of many files and its reports, which a plain query never needs. */
export function loadLinter(): Promise<typeof import("./lint/many-files.ts")> {
  return import("./lint/many-files.ts");
}
