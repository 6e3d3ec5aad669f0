const MONITORS = /^(?:[abh]?top|iotop|iftop|nmon|ncdu)(?: +(?!-\w*[bnhvVo]|--)\S+)*$/;
const EDITORS = /^(?:vi|vim|nvim|view|nano|emacs|visudo|sudoedit)(?: +[^-\s]\S*)*$/;
const OTHERS = /^(?:watch +(?!--?[hv]).*|crontab(?: +-u +\S+)? +-e|systemctl +edit +.*)$/;

/** Whether a command is only a program that draws on the whole screen until the user quits it, as top and vim do. */
export function needsScreen(command: string): boolean {
  const program = command.trim().replace(/^sudo +/, "");
  const outsideQuotes = program.replace(/'[^']*'|"[^"]*"/g, "");
  return !/[|<>;&\n]/.test(outsideQuotes) && [MONITORS, EDITORS, OTHERS].some((pattern) => pattern.test(program));
}
