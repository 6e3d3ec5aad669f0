/** A question about a program's arguments. */
export type ArgumentTest = (args: readonly string[]) => boolean;

/** Whether one of these options is given: letters also in a cluster (`-rf`), long ones also cut short (`--rec`). */
export function option(letters: string, ...long: string[]): ArgumentTest {
  return (args) =>
    args.some((arg) => {
      const name = /^--([^=]+)/.exec(arg)?.[1];
      if (name !== undefined) return long.some((each) => each.startsWith(name));
      return [...(/^-(\w+)/.exec(arg)?.[1] ?? "")].some((letter) => letters.includes(letter));
    });
}

/** Whether any argument matches. */
export function argument(pattern: RegExp): ArgumentTest {
  return (args) => args.some((arg) => pattern.test(arg));
}

/** Whether any of the tests holds. */
export function either(...tests: ArgumentTest[]): ArgumentTest {
  return (args) => tests.some((test) => test(args));
}

/** Whether `word` is among the arguments, and `test` holds for those after it. */
export function after(word: string, test: ArgumentTest = () => true): ArgumentTest {
  return (args) => args.includes(word) && test(args.slice(args.indexOf(word) + 1));
}

/** Whether a name is in a list that is written with spaces between. */
export function listed(names: string, name: string): boolean {
  return names.split(/\s+/).includes(name);
}

/** The name that rules know a program by: `/usr/bin/python3.12` is python, `git.exe` is git, and `mkfs.ext4` is mkfs. */
export function programName(word: string): string {
  const name = word.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$/gs, "");
  return /^(python|pypy|pip|perl|ruby|php|lua|ksh|tclsh)[\d.]+$|^(mkfs)\./.exec(name)?.slice(1).join("") ?? name;
}
