import { chmod, mkdir, symlink, truncate, utimes, writeFile } from "node:fs/promises";
import { fallBackTo, readBytes } from "@gaia/core";
import { dirname, isAbsolute, join } from "@gaia/core/path";
import { extensionsIn } from "../requests/intent.ts";
import type { NamedPath } from "../requests/named-paths.ts";
import { mayShow, type Task } from "../requests/task.ts";
import type { Parameter } from "./usage.ts";

const MAX_COPIED_BYTES = 64 * 1024;
const DAY_MS = 24 * 3600 * 1000;
const FOLDER = "my data";

interface SampleFile {
  path: string;
  text: string | Uint8Array;
  daysOld?: number;
  /** The size to which the file is padded. */
  bytes?: number;
  mode?: number;
}

/** Made-up files to try a script on: old and new, large and empty, alike and different. */
export interface Sample {
  root: string;
  /** The folder that stands for the user's data. */
  folder: string;
  /** The files in `folder`, relative to the root. */
  files: readonly string[];
  /** The paths of the files that were written today. */
  fresh: ReadonlySet<string>;
  /** A value for each parameter. */
  argumentsFor(parameters: readonly Parameter[]): string[];
}

/**
 * Writes sample files that suit a request into `root`. Their names hold `space` between words, so that a run on names
 * with spaces can be compared with one without.
 */
export async function writeSample(task: Task, root: string, space: " " | "_"): Promise<Sample> {
  const { words } = task;
  const spell = (path: string): string => path.replaceAll(" ", space);
  const tree = sampleTree(words);
  const under = (folder: string, files: readonly SampleFile[]): SampleFile[] =>
    files.map((file) => ({ ...file, path: join(folder, spell(file.path)) }));
  const named = task.named.filter(({ name, guessed }) => !guessed && !isAbsolute(name) && !/\.(ba)?sh$/.test(name));
  const own = under(spell(FOLDER), tree);
  const comparesFolders = /\b(two|both|between|compar|differ|sync|missing)/i.test(words);
  const files = [
    ...own,
    ...named.flatMap(({ name, kind }) => (kind === "directory" ? under(name, tree) : [])),
    ...(await Promise.all(named.filter(({ kind }) => kind === "file").map((file) => sampleFromNamedFile(task, file)))),
    // This file reveals a script that reads or writes outside the folder that it was given.
    ...under("", [{ path: `not this one.${extensionsIn(words)[0] ?? "log"}`, text: "apple\n", daysOld: 500 }]),
    ...(comparesFolders ? under(spell("other data"), otherTree(tree)) : []),
  ];
  const now = Date.now();
  for (const { path, text, daysOld = 0, bytes, mode } of files) {
    const file = join(root, path);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
    if (bytes) await truncate(file, bytes);
    if (mode) await chmod(file, mode);
    // The times are minutes apart, so that no two files tie for the newest.
    const time = new Date(now - daysOld * DAY_MS - files.findIndex((each) => each.path === path) * 60_000);
    await utimes(file, time, time);
  }
  for (const empty of ["out dir", `${FOLDER}/empty folder`]) await mkdir(join(root, spell(empty)), { recursive: true });
  if (/link/i.test(words)) {
    await symlink("notes.txt", join(root, spell(`${FOLDER}/good link`)));
    await symlink("gone.txt", join(root, spell(`${FOLDER}/broken link`)));
  }
  return {
    root,
    folder: spell(FOLDER),
    files: own.map(({ path }) => path),
    fresh: new Set(files.filter(({ daysOld }) => !daysOld).map(({ path }) => path)),
    argumentsFor: (parameters) =>
      parameters.map((parameter, index) => {
        const earlier = parameters.slice(0, index).filter(({ role }) => role === parameter.role).length;
        const choices = valuesFor(parameter, words, comparesFolders);
        return spell(choices[earlier % choices.length] ?? "");
      }),
  };
}

function valuesFor({ name, role }: Parameter, words: string, hasOther: boolean): string[] {
  const inFolder = (...names: string[]): string[] => names.map((each) => `${FOLDER}/${each}`);
  switch (role) {
    case "folder":
      return [FOLDER, hasOther ? "other data" : "out dir"];
    case "destination":
      return [hasOther ? "other data" : "out dir"];
    case "output":
      return ["out dir/the result"];
    case "number":
      return /day|age/.test(name) ? ["30"] : ["2", "3"];
    case "extension":
      return ["txt", "text"];
    case "command":
      return ["true"];
    case "word":
      return /\bextension/i.test(words) ? ["txt", "text"] : ["apple", "plum"];
    case "file": {
      const about = `${name.replaceAll("_", " ")} ${words}`;
      if (/\bcsv\b/i.test(about)) return inFolder("price list.csv");
      if (/\bjson\b/i.test(about)) return inFolder("sub folder/settings.json");
      if (/\blog/i.test(about)) return inFolder("web server.log", "app.log");
      return inFolder("annual report.txt", "notes.txt");
    }
  }
}

function sampleTree(words: string): SampleFile[] {
  // A word that the request has in quotes or capitals is probably one that the script must search for.
  const marks = words.match(/(?<=\s["'`])[\w -]{2,30}(?=["'`])|\b[A-Z]{4,10}\b/g) ?? [];
  const lines = marks.slice(0, 5).map((mark) => `${mark} goes here\n`);
  const report = `The apple and the pear\n\n# a comment\nan apple a day  \nred\nred\n${lines.join("")}mail ann@example.com\n`;
  const log = (client: number, status: number, level: string): string =>
    `10.0.0.${client} - - [03/Mar/2024:10:0${client}:00 +0000] "GET /apple HTTP/1.1" ${status} 512 ${level}\n`;
  const tree: SampleFile[] = [
    { path: "annual report.txt", text: report },
    { path: "notes.txt", text: "red\r\ngreen\r\nblue\r\n", daysOld: 40 },
    { path: "Read Me.md", text: "Nothing like it.\n\n", daysOld: 2, mode: 0o666 },
    { path: "app.log", text: "2024-03-03 10:00:00 INFO started\n2024-03-03 10:01:00 ERROR no apple\n" },
    { path: "web server.log", text: log(1, 200, "INFO") + log(2, 404, "WARN") + log(1, 500, "ERROR"), daysOld: 400 },
    { path: "price list.csv", text: "name,amount,price\nred apple,3,20\npear,14,5\nred apple,25,100\n", daysOld: 5 },
    { path: "holiday photo.jpg", text: "", bytes: 3_500_000, daysOld: 100 },
    { path: "empty file.dat", text: "", daysOld: 12 },
    { path: "sub folder/report copy.txt", text: report, daysOld: 10 },
    { path: "sub folder/long trace.log", text: "2023-12-01 09:00:00 WARN slow\n".repeat(400), daysOld: 90 },
    { path: "sub folder/settings.json", text: '{"name": "apple", "port": 8080}\n', daysOld: 3 },
    { path: "sub folder/run me.sh", text: "#!/bin/sh\necho hello\n", daysOld: 20 },
  ];
  const missing = extensionsIn(words).filter((extension) => !tree.some(({ path }) => path.endsWith(`.${extension}`)));
  return tree.concat(
    missing.slice(0, 4).flatMap((extension) => [
      { path: `first draft.${extension}`, text: `old apple ${extension}\n${lines.join("")}`, daysOld: 200 },
      { path: `sub folder/second draft.${extension}`, text: `a new ${extension}\n` },
    ]),
  );
}

/** A second folder that is partly the same as the first, for scripts that compare two. */
function otherTree(tree: readonly SampleFile[]): SampleFile[] {
  return [
    ...tree.slice(0, 1),
    { path: "notes.txt", text: "other notes\n" },
    { path: "only here.txt", text: "alone\n" },
  ];
}

/** The first whole lines of a file that the request names. */
async function sampleFromNamedFile(task: Task, file: NamedPath): Promise<SampleFile> {
  const { name, path } = file;
  const { workspace } = task.turn.tools;
  const read = mayShow(task, file) && (await readBytes(workspace, path, MAX_COPIED_BYTES).catch(fallBackTo(undefined)));
  return {
    path: name,
    text: !read ? "" : read.whole ? read.bytes : read.bytes.subarray(0, read.bytes.lastIndexOf(10) + 1),
  };
}
