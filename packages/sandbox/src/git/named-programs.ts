/**
 * The files that a hook, or the value of a setting, plainly runs or takes its commands from. `folder` is where the
 * hook lies. Installed packages are left out. Self-contained: see crash-watch.ts.
 */
export function namedPrograms(script: string, workTree: string, folder: string): string[] {
  const managers: Record<string, string[]> = {
    ".pre-commit-config.yaml": [".pre-commit-config.yaml"],
    lefthook: ["lefthook", ".lefthook", "lefthook-local", ".lefthook-local"].flatMap((name) =>
      ["yml", "yaml", "toml", "json"].map((extension) => `${name}.${extension}`),
    ),
  };
  const names = Object.entries(managers).flatMap(([word, settings]) => (script.includes(word) ? settings : []));
  const commands = script
    .replace(/^[ \t]*#.*/gm, "")
    .replace(/\$\(dirname (-- )?"?\$0"?\)|\$\{0%\/\*\}/g, "@hook")
    .replace(/(\$\(git rev-parse --show-toplevel\)|\$\{?\w+\}?)(?="?\/)/g, ".")
    .split(/[\n;&|()`]/);
  for (const command of commands) {
    const words = (command.match(/("[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(/^!|["']/g, ""));
    const [first = "", ...rest] = words.filter((word) => !/^(|\{|if|then|else|do|exec|env|\w+=.*|-.*)$/.test(word));
    const interprets = /^(\.|source|(.*\/)?((ba|da|z|k)?sh|node|python[\d.]*|perl|ruby))$/.test(first);
    const program = interprets ? rest[0] : first;
    if (program && (interprets || program.includes("/"))) names.push(program);
  }
  return names
    .filter((name) => !/[$*\0]|(^|\/)(node_modules|\.?venv)\//.test(name))
    .map((name) => name.replace(/^@hook/, () => folder))
    .map((name) => (/^[/~]/.test(name) ? name : `${workTree}/${name}`));
}
