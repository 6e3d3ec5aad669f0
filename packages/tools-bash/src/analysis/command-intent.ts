import { homeFolder, type Intent, type ToolContext, type Workspace, writeScope } from "@gaia/core";
import { type Coverage, callScope } from "./call-scope.ts";
import type { Opening } from "./command-parts.ts";
import { diskWarning } from "./destructive-rules.ts";

/** More redirections than this are not looked up one by one. */
const MAX_OPENINGS = 200;

/**
 * What a shell command would do, as the rules that would permit each part and the reasons why it could destroy
 * something. `known.redefined` names the aliases and functions of the shell that will run it.
 */
export async function commandIntent(
  command: string,
  context: ToolContext,
  known?: { redefined: ReadonlySet<string> },
): Promise<Intent> {
  // The parser is only worth loading once somebody is asked.
  const [{ commandParts, possiblePaths }, { callWarnings }] = await Promise.all([
    import("./command-parts.ts"),
    import("./call-warnings.ts"),
  ]);
  const { workspace, state } = context;
  const redefined = known?.redefined;
  const place = { cwd: state.cwd, home: homeFolder(workspace), cdpath: Boolean(workspace.env.CDPATH), redefined };
  const { calls, openings, unknowns, dynamic } = commandParts(command, place);
  const text = command.replace(/^[ \t\n]+|(?<![\\ \t\n])[ \t\n]+$/g, "");
  const coverage: Coverage[] = [
    ...unknowns.map((why) => ({ scope: [], why })),
    ...calls.map((call) => callScope(call, { text, dynamic, redefined })),
  ];
  const warnings = callWarnings(calls, place);

  // Opening /dev/stdout opens whatever is behind it anew, even a file that `1<file` opened only for reading.
  const reads = openings.some(({ mode, target }) => mode === "read" && target.value !== "/dev/null");
  const harmless = reads ? /^\/dev\/null$/ : /^\/dev\/(null|stdout|stderr)$/;
  const files = openings.filter(({ target }) => !harmless.test(target.value));
  if (files.length > MAX_OPENINGS) coverage.push({ scope: [], why: "It has too many redirections to analyse." });
  for (const opening of files.slice(0, MAX_OPENINGS)) {
    const paths = possiblePaths(opening.target, opening.folders, place.home);
    coverage.push(...(await openingCoverage(workspace, opening, paths)));
    if (opening.mode !== "read") warnings.push(...(await overwriteWarnings(workspace, opening, paths ?? [])));
  }

  // A rule for the whole text covers each part that any rule could.
  const whole = `exact:${text}`;
  const scopes = [...new Map(coverage.map(({ scope }) => [JSON.stringify(scope), scope])).values()].map((scope) =>
    scope.length === 0 || scope.includes(whole) ? scope : [...scope, whole],
  );
  const reasons = new Set(coverage.flatMap(({ why }) => why ?? []));
  return {
    summary: "Run a command",
    command,
    scopes: scopes.length > 0 ? scopes : [[whole]],
    warnings: [...new Set(warnings)],
    ...(reasons.size > 0 && { detail: ["No rule can cover this command:", ...[...reasons].slice(0, 3)].join("\n") }),
  };
}

async function openingCoverage(workspace: Workspace, opening: Opening, paths?: string[]): Promise<Coverage[]> {
  const { value, dependsOn } = opening.target;
  if (/^\/dev\/(tcp|udp)\//.test(value)) return [{ scope: [], why: `${value} is a network connection.` }];
  if (opening.mode === "read" && dependsOn === "nothing") return [];
  if (!paths) return [{ scope: [], why: `Where ${value} leads is only known when it runs.` }];
  // These lead to one place for this process and to another for the shell.
  const perProcess = /^\/+(proc|dev)\//.test(value);
  return Promise.all(
    paths.map(async (path) => {
      const scope = perProcess ? [] : await writeScope(workspace, path);
      return scope.length > 0 ? { scope } : { scope, why: `${value} is not one of the project's own files.` };
    }),
  );
}

async function overwriteWarnings(workspace: Workspace, { target, mode }: Opening, paths: string[]): Promise<string[]> {
  const disk = diskWarning(target.value);
  if (disk) return [disk];
  if (mode !== "overwrite" || target.value.startsWith("/dev/std")) return [];
  const found = await Promise.all(paths.map((path) => workspace.stat(path).catch(() => undefined)));
  const exists = found.some((stat) => stat?.kind === "file" && stat.size > 0);
  return exists ? [`> overwrites ${target.value}, which already exists.`] : [];
}
