import picomatch from "picomatch";

/** Matching backtracks, so its time grows as a name's length to the power of this. */
const MAX_STARS_IN_A_NAME = 5;

/** Whether a path, relative to the searched folder, fits a glob. A glob without a slash is about the name alone. */
export function globMatcher(glob: string): (path: string) => boolean {
  if (glob === "*") return () => true;
  // Only * ? [] {} and \ are special: picomatch would take the rest for regular-expression syntax.
  const escaped = glob.replace(/\\.|\[[^\]]+\]|[()|+"]/gs, (part) => (part.length === 1 ? `\\${part}` : part));
  const options = { dot: true, posix: true, nonegate: true, noextglob: true, fastpaths: false, flags: "s" };
  const regex = picomatch.makeRe(escaped, options);
  const byPath = glob.includes("/");
  return (path) => {
    const subject = byPath ? path : path.slice(path.lastIndexOf("/") + 1);
    return subject === glob || regex.test(subject);
  };
}

/** Why a glob is refused, if it is. */
export function globProblem(glob: string): string | undefined {
  const stars = (part: string): number => part.match(/\*+/g)?.length ?? 0;
  const tooMany = glob.split(/[/,]/).some((name) => stars(name) > MAX_STARS_IN_A_NAME);
  return tooMany ? `pattern has more than ${MAX_STARS_IN_A_NAME} * in one name. Use a simpler one.` : undefined;
}
