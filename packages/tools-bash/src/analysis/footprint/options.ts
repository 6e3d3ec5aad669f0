/**
 * A program's arguments, parsed into options and operands. Each method takes a space-separated list of option names.
 */
export interface Options {
  operands: string[];
  has(names?: string): boolean;
  /** Whether no other option was given. */
  only(names: string): boolean;
  values(names?: string): string[];
  /** The value of the last such option. */
  value(names?: string): string | undefined;
}

/**
 * Reads arguments as getopt does. `valued` lists the options that take a value; after a name, `[=]` says that the value
 * must be attached if there is one. Long options may be abbreviated.
 */
export function readOptions(args: readonly string[], valued: string = "", optionsFirst: boolean = false): Options {
  const takes = valued.split(/\s+/);
  const given: { name: string; value?: string }[] = [];
  const operands: string[] = [];
  const rest = args.toReversed();
  let ended = false;
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (ended || !/^-./s.test(word)) {
      operands.push(word);
      ended ||= optionsFirst;
    } else if (word === "--") ended = true;
    else if (word.startsWith("--")) {
      const [, name = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
      const needsValue =
        !takes.includes(`${name}[=]`) && takes.some((each) => namesOption(name, each) && !each.endsWith("]"));
      given.push({ name, value: attached ?? (needsValue ? rest.pop() : undefined) });
    } else {
      for (let index = 1; index < word.length; index++) {
        const name = `-${word[index]}`;
        const attached = word.slice(index + 1) || undefined;
        const valued = takes.includes(name) || takes.includes(`${name}[=]`);
        given.push({ name, value: valued ? (attached ?? (takes.includes(name) ? rest.pop() : undefined)) : undefined });
        if (valued) break;
      }
    }
  }
  // An exact option name is never taken as the abbreviation of a longer one.
  const whole = (name: string): boolean => takes.includes(name) || takes.includes(`${name}[=]`);
  const among = (names = ""): typeof given =>
    given.filter(({ name }) =>
      names.split(/\s+/).some((each) => (whole(name) ? name === each : namesOption(name, each))),
    );
  const values = (names?: string): string[] => among(names).flatMap(({ value }) => value ?? []);
  return {
    operands,
    has: (names) => among(names).length > 0,
    only: (names) => among(names).length === given.length,
    values,
    value: (names) => values(names).at(-1),
  };
}

function namesOption(given: string, name: string): boolean {
  return given === name || (given.startsWith("--") && name.startsWith(given));
}
