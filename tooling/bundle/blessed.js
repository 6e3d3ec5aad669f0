/**
 * Keeps the main entry of blessed and neo-blessed out of the bundle: it loads every widget with a computed require().
 * Their width table asks for it only to measure a tab, and the TUI hands them none.
 * @type {import("esbuild").Plugin}
 */
export const withoutBlessedEntry = {
  name: "without-blessed-entry",
  setup(build) {
    build.onLoad({ filter: /[\\/](neo-)?blessed[\\/](index|lib[\\/]blessed)\.js$/ }, () => ({ contents: "" }));
  },
};
