import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";

/** From the bottom up. A package may import only from the layers below its own. */
const LAYERS = [
  ["core"],
  [
    "tools-fs",
    "tools-git",
    "tools-bash",
    "tools-mcp",
    "lemonade-client",
    "embedded-model",
    "skills",
    "sandbox",
    "remote",
    "undo",
  ],
  ["bash-agent", "bash-tool"],
  ["cli", "server", "mcp", "acp"],
  ["evals"],
];

const IMPORT = /^(?:(?:import|export)\b[^;"'`=]*?\bfrom|import)\s*"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;

/** `evals` has no `src` folder, so these folders stand beside its source. */
const NOT_SOURCE = ["node_modules", "results", "test"];

interface WorkspacePackage {
  folder: string;
  name: string;
  /** The last part of `folder`, by which `LAYERS` names it. */
  folderName: string;
  dependencies: string[];
}

/**
 * Describes each import under `root` that breaks a rule: it is from the same or a higher layer, reaches out of its
 * package by a relative path, names an undeclared dependency, or is part of a cycle.
 */
export function importFaults(root: string): string[] {
  const packages = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(root, group))
      .filter((folderName) => existsSync(join(root, group, folderName, "package.json")))
      .map((folderName) => readPackage(join(root, group, folderName), folderName)),
  );
  if (existsSync(join(root, "evals"))) packages.push(readPackage(join(root, "evals"), "evals"));
  return packages.flatMap((pkg) => {
    if (layerOf(pkg) < 0) return [`${pkg.name} has no place in LAYERS`];
    const files =
      pkg.folderName === "evals" ? sourceFiles(pkg.folder, NOT_SOURCE) : sourceFiles(join(pkg.folder, "src"));
    const graph = new Map<string, string[]>();
    const faults = files.flatMap((file) => {
      const imported: string[] = [];
      graph.set(file, imported);
      return [...readFileSync(file, "utf8").matchAll(IMPORT)].flatMap(([, eager, lazy]) => {
        const specifier = eager ?? lazy ?? "";
        if (specifier.startsWith(".")) imported.push(join(dirname(file), specifier));
        const fault = whyForbidden(pkg, packages, file, specifier, lazy !== undefined);
        return fault ? `${relative(root, file)} imports ${specifier}, ${fault}` : [];
      });
    });
    // The layers already rule out a circle between packages.
    const cycles = findCycles(graph).map((cycle) => cycle.map((file) => relative(root, file)).join(" -> "));
    return [...faults, ...cycles.map((cycle) => `These files import each other in a circle: ${cycle}`)];
  });
}

function sourceFiles(folder: string, skipped: readonly string[] = []): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return skipped.includes(entry.name) ? [] : sourceFiles(path);
    return path.endsWith(".ts") ? [path] : [];
  });
}

/** Returns each cycle as a path back to its first file. Lazy and type-only imports count too. */
function findCycles(graph: ReadonlyMap<string, readonly string[]>): string[][] {
  const cycles: string[][] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of new Set(graph.get(file))) visit(next, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

function whyForbidden(
  from: WorkspacePackage,
  packages: readonly WorkspacePackage[],
  file: string,
  specifier: string,
  lazy: boolean,
): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith(".")) {
    return relative(from.folder, resolve(dirname(file), specifier)).startsWith("..")
      ? "which is outside its package"
      : undefined;
  }
  const name = specifier
    .split("/")
    .slice(0, specifier.startsWith("@") ? 2 : 1)
    .join("/");
  if (!from.dependencies.includes(name)) return "which its package.json does not list";
  const target = packages.find((pkg) => pkg.name === name);
  if (!target) return undefined;
  if (target.folderName === "bash-tool") return "which is for the AI SDK's users alone";
  // The CLI may load the other apps, for `--serve`, `--mcp` and `--acp`.
  if (from.folderName === "cli" && layerOf(target) === layerOf(from))
    return lazy ? undefined : "which it may only load lazily";
  return layerOf(target) < layerOf(from) ? undefined : "which is not below it";
}

function layerOf({ folderName }: WorkspacePackage): number {
  return LAYERS.findIndex((layer) => layer.includes(folderName));
}

function readPackage(folder: string, folderName: string): WorkspacePackage {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const fields = ["dependencies", "optionalDependencies", "peerDependencies"];
  // An app is bundled, so the packages that it imports are among its devDependencies.
  if (manifest.bin ?? manifest.publishConfig?.bin) fields.push("devDependencies");
  return {
    folder,
    folderName,
    name: manifest.name,
    dependencies: fields.flatMap((field) => Object.keys(manifest[field] ?? {})),
  };
}
