import type { CarefulFiles } from "./careful-files.ts";
import type { harmOf, Setting } from "./harmless-settings.ts";
import type { Check, Filter, Ledger } from "./ledger.ts";
import type { namedPrograms } from "./named-programs.ts";
import type { SettingsFormat } from "./settings-format.ts";
import type { SweepPlan } from "./sweep-plan.ts";

/** A path that decides what git runs, whether or not it exists. */
export interface Guarded {
  path: string;
  kind: "settings" | "hooks" | "program";
  /** The repository that it belongs to. The user's own settings belong to all. */
  store?: string;
}

export interface Repository {
  gitDir: string;
  /** The folder with its objects, hooks and config: for a linked worktree, the main one. */
  store: string;
  /** Where its hooks and settings are run from. */
  workTree: string;
  /** The other work trees of the same store. */
  siblings: string[];
  /** Whether a command is still running, which may be in the middle of its own rebase. */
  midway: boolean;
}

/** What the inspector is given, since it may import nothing at run time: see crash-watch.ts. */
export interface SweepTools {
  files: CarefulFiles;
  format: SettingsFormat;
  harmOf: typeof harmOf;
  namedPrograms: typeof namedPrograms;
}

export interface Inspector {
  repository(repository: Repository): void;
  readonly guarded: Guarded[];
}

/**
 * Checks everything that git would run or obey in a repository. A file is cleaned before the paths that it names are
 * followed, so a planted setting cannot get the user's own files treated as hooks. Self-contained: see crash-watch.ts.
 */
export function openInspector(tools: SweepTools, plan: SweepPlan, ledger: Ledger): Inspector {
  const { basename, dirname, isAbsolute } = process.getBuiltinModule("node:path");
  const { files, format, harmOf, namedPrograms } = tools;
  const MAX_INCLUDE_DEPTH = 10;
  const HOOK_NAME =
    /^((pre|post)-[a-z-]+|[a-z-]+-msg|update|push-to-checkout|proc-receive|reference-transaction|sendemail-validate|fsmonitor-watchman|p4-[a-z-]+)$/i;
  const STEPS =
    /^\s*($|#|(p|pick|r|reword|e|edit|s|squash|f|fixup|d|drop|b|break|l|label|t|reset|m|merge|u|update-ref|noop|revert)(\s|$))/;
  /** The harmless lines of the files that an unfinished rebase or `git am` goes on from. */
  const UNFINISHED_WORK: Record<string, RegExp> = {
    "rebase-merge/git-rebase-todo": STEPS,
    "sequencer/todo": STEPS,
    "rebase-merge/strategy": /^(ort|recursive|resolve|octopus|ours|subtree|)$/,
    "rebase-apply/apply-opt": /^( '(-[pC]\d+|-q|--reject|--ignore-(space-change|whitespace)|--whitespace=[\w-]+)')*$/,
  };
  const guarded: Guarded[] = [];
  const from = (folder: string, path: string): string =>
    /^~(\/|$)/.test(path) ? plan.home + path.slice(1) : isAbsolute(path) ? path : `${folder}/${path}`;

  const linesFilter =
    (harmless: RegExp): Filter =>
    (text, ownedText) => {
      const owned = new Set(ownedText.split("\n"));
      const stays = (line: string): boolean => harmless.test(line) || owned.has(line);
      const lines = text.split("\n");
      const dropped = lines.filter((line) => !stays(line)).map((line) => `the line "${line}"`);
      return { kept: lines.filter(stays).join("\n"), dropped };
    };

  const settingsFilter =
    (bases: readonly string[]): Filter =>
    (text, ownedText) => {
      const owned = new Set(format.parse(ownedText)?.map((setting) => JSON.stringify(setting)));
      const stays = (setting: Setting): boolean => {
        const harm = owned.has(JSON.stringify(setting)) ? "none" : harmOf(setting);
        if (harm !== "place") return harm === "none";
        const path = (setting[1] ?? "").replace(/^file:\/\//, "");
        const places = bases.map((base) => files.realPath(from(base, path)) ?? from(base, path));
        if (setting[0] === "core.worktree") {
          const workTree = files.realPath(from(bases[0] ?? "/", path));
          return workTree !== undefined && plan.areas.some((area) => files.within(area, workTree));
        }
        // A push would run the hooks of a repository in the sandbox's temporary folders, which are not searched.
        return !places.some((place) => files.within(plan.privateFolder, place));
      };
      const settings = format.parse(text);
      const dropped = settings?.filter((setting) => !stays(setting)).map(([key]) => key) ?? [];
      return settings && { kept: format.print(settings.filter(stays)), dropped };
    };

  /** The settings of a file and of those that it includes, whatever the condition: it may come true later. */
  const settingsIn = (given: string, how: Check, store: string | undefined, depth = 0): Setting[] => {
    const path = ledger.follow(given, how);
    guarded.push({ path, kind: "settings", store });
    const found = ledger.check(path, how);
    const settings = (found?.kind === "file" && format.parse(found.text)) || [];
    const included = settings.filter(([key, value]) => value && /^include(if\..*)?\.path$/s.test(key));
    return [
      ...settings,
      ...(depth < MAX_INCLUDE_DEPTH ? included : []).flatMap(([, value = ""]) =>
        settingsIn(from(dirname(given), value), how, store, depth + 1),
      ),
    ];
  };

  const shared = plan.sharedSettings.flatMap((file) =>
    settingsIn(file, { quarantine: dirname(file), filter: settingsFilter([plan.root]) }, undefined),
  );

  const repository = ({ gitDir, store, workTree, siblings, midway }: Repository): void => {
    const twins = (path: string): string[] =>
      files.within(workTree, path) ? siblings.map((sibling) => sibling + path.slice(workTree.length)) : [];
    const plain: Check = { quarantine: gitDir, twins };
    const asSettings: Check = { ...plain, filter: settingsFilter([gitDir, workTree]) };

    const checkPrograms = (script: string, folder: string): void => {
      for (const name of namedPrograms(script, workTree, folder)) {
        const path = ledger.follow(from(workTree, name), plain);
        if (ledger.check(path, plain)) guarded.push({ path, kind: "program", store });
      }
    };
    const checkHook = (given: string): void => {
      const path = ledger.follow(given, plain);
      const found = ledger.check(path, plain);
      if (found && path !== given) guarded.push({ path, kind: "program", store });
      if (found?.kind === "file") checkPrograms(found.text, dirname(given));
    };
    const filesBelow = (folder: string): string[] =>
      files.list(folder).flatMap((entry) => {
        const path = `${folder}/${entry.name.toString("latin1")}`;
        return entry.isDirectory() ? filesBelow(path) : /\.sample$|\.disabled-\w+$/.test(path) ? [] : [path];
      });
    const checkHooks = (given: string, worthLocking = true): void => {
      const folder = ledger.follow(given, plain);
      const names = files.list(folder).flatMap((entry) => (entry.isDirectory() ? [] : entry.name.toString("latin1")));
      if ([workTree, gitDir].some((whole) => files.within(folder, whole))) {
        for (const name of names.filter((each) => HOOK_NAME.test(each))) checkHook(`${folder}/${name}`);
        return;
      }
      if (worthLocking) guarded.push({ path: folder, kind: "hooks", store });
      // No hook has a dot in its name, but one may run any file beside it.
      if (names.some((name) => !name.includes("."))) for (const path of filesBelow(folder)) checkHook(path);
      // Husky's hooks run the files of the same name one level up.
      if (basename(folder) === "_") checkHooks(dirname(folder), worthLocking);
    };

    const own = [`${store}/config`, `${gitDir}/config.worktree`].flatMap((file) => settingsIn(file, asSettings, store));
    checkHooks(`${store}/hooks`);
    for (const setting of [...shared, ...own]) {
      const [key, value] = setting;
      if (!value || harmOf(setting) !== "unknown" || /^include(if)?\./.test(key)) continue;
      if (key !== "core.hookspath") checkPrograms(value, workTree);
      else {
        if (workTree !== gitDir) checkHooks(from(workTree, value));
        // The hooks for a push are run from the git folder.
        checkHooks(from(gitDir, value), false);
      }
    }
    if (midway) return;
    ledger.check(ledger.follow(`${gitDir}/sequencer/opts`, plain), asSettings);
    for (const [name, harmless] of Object.entries(UNFINISHED_WORK)) {
      ledger.check(ledger.follow(`${gitDir}/${name}`, plain), { ...plain, filter: linesFilter(harmless) });
    }
  };
  return { repository, guarded };
}
