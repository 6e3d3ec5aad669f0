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
];

const IMPORT = /^(?:(?:import|export)\b[^;"'`=]*?\bfrom|import)\s*"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;

interface Member {
  folder: string;
  name: string;
  /** The folder's own name, as `LAYERS` has it. */
  short: string;
  declared: string[];
}

/**
 * Every import in the source under `root` that points up, sideways, out of its package, or at something undeclared,
 * and every circle of imports between files.
 */
export function importFaults(root: string): string[] {
  const members = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(root, group))
      .filter((short) => existsSync(join(root, group, short, "package.json")))
      .map((short) => readMember(join(root, group, short), short)),
  );
  return members.flatMap((member) => {
    if (layerOf(member) < 0) return [`${member.name} has no place in LAYERS`];
    const files = readdirSync(join(member.folder, "src"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".ts"),
    );
    const graph = new Map<string, string[]>();
    const faults = files.flatMap((name) => {
      const file = join(member.folder, "src", name);
      const imported: string[] = [];
      graph.set(file, imported);
      return [...readFileSync(file, "utf8").matchAll(IMPORT)].flatMap(([, eager, lazy]) => {
        const specifier = eager ?? lazy ?? "";
        if (specifier.startsWith(".")) imported.push(join(dirname(file), specifier));
        const fault = faultOf(member, members, file, specifier, lazy !== undefined);
        return fault ? `${relative(root, file)} imports ${specifier}, ${fault}` : [];
      });
    });
    // The layers already rule out a circle between packages.
    const circles = circlesIn(graph).map((circle) => circle.map((file) => relative(root, file)).join(" -> "));
    return [...faults, ...circles.map((circle) => `These files import each other in a circle: ${circle}`)];
  });
}

/** Each circle as a path that ends where it began. Lazy and type-only imports count, since a reader follows them too. */
function circlesIn(graph: ReadonlyMap<string, readonly string[]>): string[][] {
  const circles: string[][] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of new Set(graph.get(file))) visit(next, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

function faultOf(
  from: Member,
  members: readonly Member[],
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
  if (!from.declared.includes(name)) return "which its package.json does not list";
  const target = members.find((member) => member.name === name);
  if (!target) return undefined;
  if (target.short === "bash-tool") return "which is for the AI SDK's users alone";
  // The one exception: `--serve`, `--mcp` and `--acp`.
  if (from.short === "cli" && layerOf(target) === layerOf(from))
    return lazy ? undefined : "which it may only load lazily";
  return layerOf(target) < layerOf(from) ? undefined : "which is not below it";
}

function layerOf({ short }: Member): number {
  return LAYERS.findIndex((layer) => layer.includes(short));
}

function readMember(folder: string, short: string): Member {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const fields = ["dependencies", "optionalDependencies", "peerDependencies"];
  // An app is bundled, so what it inlines is listed for development.
  if (manifest.bin ?? manifest.publishConfig?.bin) fields.push("devDependencies");
  return {
    folder,
    short,
    name: manifest.name,
    declared: fields.flatMap((field) => Object.keys(manifest[field] ?? {})),
  };
}
