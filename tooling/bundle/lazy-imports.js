/** Packages whose importers take them from `default`, where they are both in Node and in the bundle. */
const TAKEN_AS_DEFAULT = /node_modules\/(neo-)?blessed\//;

/**
 * Names each `import()` of a CommonJS file. Node finds such a file's named exports, but its chunk has only `default`,
 * so the code would pass every test from source and fail in the app.
 * @param {import("esbuild").Metafile} metafile
 * @returns {string[]}
 */
export function lazyImportFaults({ inputs }) {
  return Object.entries(inputs).flatMap(([importer, { imports }]) =>
    imports
      .filter(({ kind, path }) => kind === "dynamic-import" && inputs[path]?.format === "cjs")
      .filter(({ path }) => !TAKEN_AS_DEFAULT.test(path))
      .map(
        ({ path, original = path }) =>
          `${importer} loads the CommonJS package "${original}" with import(), which loses its named exports in the ` +
          "bundle. Import it statically in a module of our own, and load that module with import().",
      ),
  );
}

/**
 * The chunks that a run can load. esbuild makes one for every `import()`, even in code that it then drops as unused.
 * @param {import("esbuild").Metafile} metafile
 * @param {string} entry
 * @returns {import("esbuild").Metafile["outputs"]}
 */
export function reachableChunks({ outputs }, entry) {
  const reached = new Set([entry]);
  for (const chunk of reached) for (const { path } of outputs[chunk]?.imports ?? []) reached.add(path);
  return Object.fromEntries(Object.entries(outputs).filter(([path]) => reached.has(path)));
}
