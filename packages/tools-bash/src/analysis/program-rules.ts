import { type ArgumentTest, after, argument, either, listed, option } from "./argument-tests.ts";

/** Programs, written with spaces between, and what is true of them. */
export interface ProgramRule {
  programs: string;
  /** Without it, the rule holds for every use. */
  when?: ArgumentTest;
  /** Follows the program's name. */
  reason: string;
}

export const SHELLS = "sh bash dash ash ksh mksh zsh fish csh tcsh rbash";
export const WRAPPERS = `sudo doas su runuser pkexec xargs parallel nice ionice nohup setsid timeout time watch stdbuf
  chroot unshare nsenter flock strace ltrace gdb valgrind perf script taskset chrt setpriv setarch prlimit fakeroot sg
  busybox toybox exec eval builtin ssh tmux screen bwrap firejail systemd-run entr hyperfine caffeinate unbuffer
  cmd powershell pwsh wsl winpty`;
export const AWKS = "awk gawk mawk nawk";

/** Programs whose second word says what they do, so that a rule names both. */
export const WITH_SUBCOMMANDS = `git npm pnpm yarn bun cargo rustup go docker podman kubectl helm systemctl apt apt-get
  dnf yum zypper apk brew snap flatpak pip pipx uv poetry conda gem bundle gh terraform svn hg dotnet openssl`;

/** Programs that change how the shell runs later commands. */
export const STEERING = `export declare typeset local readonly unset let alias unalias hash enable trap set shopt bind
  complete compgen fc history mapfile readarray getopts umask ulimit`;

/** Programs whose `-o` names a file to write. */
export const WITH_OUTPUT = "cc c++ gcc g++ clang clang++ ld as rustc go curl pandoc patch";

/** For programs outside the table of harmless uses: the uses that even `--allow <program>` leaves out. */
export const NOT_COVERED_BY_NAME: readonly ProgramRule[] = [
  { programs: WRAPPERS, reason: "runs another command" },
  { programs: "env", when: (args) => args.length > 0, reason: "runs another command" },
  { programs: "jobs", when: option("x"), reason: "runs another command" },
  { programs: STEERING, reason: "changes what later commands do" },
  { programs: "wait", when: option("p"), reason: "sets a variable" },
  {
    programs: "tar gtar",
    when: either(
      option("IF", "to-command", "use-compress-program", "checkpoint-action", "rsh-command", "rmt-command"),
      option("", "info-script", "new-volume-script"),
      ([first]) => /^\w*[IF]/.test(first ?? ""),
    ),
    reason: "runs another command with these options",
  },
  { programs: "yq", when: option("is", "inplace", "in-place", "split-exp"), reason: "writes files" },
  { programs: "shfmt", when: option("w", "write"), reason: "writes files" },
  { programs: "fd fdfind", when: option("xX", "exec", "exec-batch"), reason: "runs another command" },
  { programs: "man", when: option("PHC", "pager", "html", "config-file"), reason: "runs another command" },
  { programs: "less", when: either(option("oO", "log-file"), argument(/^\+/)), reason: "writes or runs commands" },
  { programs: "rsync", when: option("e", "rsh", "rsync-path"), reason: "runs another command" },
  { programs: "scp sftp", when: option("SoFD"), reason: "runs another command" },
  { programs: "zip", when: option("T", "unzip-command"), reason: "runs another command" },
  { programs: "split", when: option("", "filter"), reason: "runs another command" },
  {
    programs: "git",
    when: either(
      option("", "output", "output-directory", "exec", "upload-pack", "receive-pack", "ext-diff", "template", "config"),
      after("rebase", option("x")),
      after("clone", option("uc")),
      after("archive", option("o")),
      after("bisect", after("run")),
      after("submodule", after("foreach")),
      ([first]) => listed("config difftool mergetool filter-branch hook for-each-repo send-email", first ?? ""),
    ),
    reason: "runs another command, or writes settings or a file, with these arguments",
  },
  {
    programs: "npm pnpm yarn bun bundle",
    when: either(argument(/^(exec|x|dlx|explore|node|config|set)$/), option("", "script-shell", "node-options")),
    reason: "runs another command with these arguments",
  },
  {
    programs: "docker podman kubectl uv poetry conda pipx rustup flatpak snap go",
    when: either(after("run"), argument(/^(exec|debug|--?(exec|toolexec)(=.*)?)$/)),
    reason: "runs another command with these arguments",
  },
  { programs: "apt apt-get", when: option("oc", "option", "config-file"), reason: "can run hooks with these options" },
];

/** The first rule of a list that holds for a use of a program. */
export function ruleFor(rules: readonly ProgramRule[], name: string, args: readonly string[]): ProgramRule | undefined {
  return rules.find((rule) => listed(rule.programs, name) && (rule.when?.(args) ?? true));
}
