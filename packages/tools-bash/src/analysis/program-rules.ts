import { type ArgumentTest, after, argument, either, listed, option } from "./argument-tests.ts";
import { steersCommands } from "./hidden-effects.ts";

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
  busybox toybox exec eval builtin ssh tmux screen bwrap firejail systemd-run entr hyperfine caffeinate unbuffer`;
export const AWKS = "awk gawk mawk nawk";

/** Programs whose second word says what they do, so that a rule names both. */
export const WITH_SUBCOMMANDS = `git npm pnpm yarn bun cargo rustup go docker podman kubectl helm systemctl apt apt-get
  dnf yum zypper apk brew snap flatpak pip pipx uv poetry conda gem bundle gh terraform svn hg dotnet openssl`;

/** "Always" saves only the exact command for these. `run:<program>` covers them too, if the user grants it by name. */
export const SAVED_EXACTLY: readonly ProgramRule[] = [
  {
    programs: `${SHELLS} ${AWKS} source . python pypy node nodejs deno perl ruby php lua luajit tclsh expect rscript java
      pwsh osascript tsx ts-node npx pnpx bunx uvx make gmake just bats sqlite3 psql mysql sed gsed ed ex vi vim nvim
      emacs dc m4`,
    reason: "runs the code that it is given",
  },
  {
    programs: `rm rmdir unlink shred mv cp install ln dd truncate tee patch chmod chown chgrp chattr setfacl rsync scp
      tar gtar unzip zip cpio 7z gzip gunzip bzip2 xz zstd split csplit mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk
      sgdisk parted mount umount`,
    reason: "can overwrite or remove files",
  },
  {
    programs: `kill pkill killall reboot shutdown halt poweroff crontab at service userdel usermod passwd iptables nft
      ufw ip sysctl aws gcloud az`,
    reason: "can change the running system",
  },
  { programs: "curl wget nc ncat socat sftp ftp", reason: "can send and overwrite files" },
  { programs: "find gfind env command", reason: "can run other programs" },
];

const SED_ADDRESS = String.raw`(?:\d+|\$|/(?:[^/\\[\n]|\\.|\[[^\]/\\[\n]+\])*/)`;
const SED_TEXT = String.raw`(?:(?!\1)[^\\[\n]|\\.|\[(?:(?!\1)[^\]\\[\n])+\])*`;
const SED_ACTION = String.raw`(?:[pdq=]|s([/|#,:@])${SED_TEXT}\1${SED_TEXT}\1[gipI\d]*)`;
const SED_FILTER = new RegExp(`^(?:(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?!?${SED_ACTION}(?:; *|$))+$`);

/** sed's language can write and execute, so only a script of p, d, q, = and s counts as a filter. */
function sedDoesMoreThanFilter(args: readonly string[]): boolean {
  const rest = args.filter((arg) => !/^-[nErsuz]+$/.test(arg));
  const given = rest.filter((_, index) => rest[index - 1] === "-e");
  const scripts = given.length > 0 ? given : rest.slice(0, 1);
  return rest.some((arg) => /^-(?!e$)./.test(arg)) || !scripts.every((script) => SED_FILTER.test(script));
}

/** Uses that only the exact command covers, whatever was granted for the program. */
export const COVERED_EXACTLY: readonly ProgramRule[] = [
  { programs: WRAPPERS, reason: "runs another command" },
  { programs: "env", when: (args) => args.length > 0, reason: "runs another command" },
  { programs: "command", when: ([first]) => !/^-[vV]$/.test(first ?? ""), reason: "runs another command" },
  { programs: "jobs", when: option("x"), reason: "runs another command" },
  {
    programs: `export declare typeset local readonly unset let alias unalias hash enable trap set shopt bind complete
      compgen fc history mapfile readarray getopts umask ulimit`,
    reason: "changes what later commands do",
  },
  {
    programs: "read",
    when: (args) => args.some((arg) => /^-\w*a./.test(arg) || (/^[a-z_]/i.test(arg) && steersCommands(arg))),
    reason: "sets a variable that can change what later commands do",
  },
  { programs: "wait", when: option("p"), reason: "sets a variable" },
  {
    programs: "find gfind",
    when: argument(/^-(exec|ok|delete|fprint|fls)/),
    reason: "runs commands, or writes or deletes files, with these arguments",
  },
  { programs: "sed gsed", when: sedDoesMoreThanFilter, reason: "may write files or run commands with these arguments" },
  {
    programs: AWKS,
    when: argument(/system|getline|[|@]|print[\s\S]*>|^-[^Fv]/),
    reason: "may write files or run commands with this program",
  },
  {
    programs: "tar gtar",
    when: either(
      option("IF", "to-command", "use-compress-program", "checkpoint-action", "rsh-command", "rmt-command"),
      option("", "info-script", "new-volume-script"),
      ([first]) => /^\w*[IF]/.test(first ?? ""),
    ),
    reason: "runs another command with these options",
  },
  { programs: "sort", when: option("o", "output", "compress-program"), reason: "writes a file or runs a command" },
  { programs: "shuf tree iconv base64", when: option("o", "output"), reason: "writes a file" },
  {
    programs: "uniq xxd",
    when: (args) => args.filter((arg) => !/^-./.test(arg)).length > 1,
    reason: "writes to its second operand",
  },
  { programs: "yq", when: option("is", "inplace", "in-place", "split-exp"), reason: "writes files" },
  { programs: "shfmt", when: option("w", "write"), reason: "writes files" },
  { programs: "rg", when: argument(/^--(pre|hostname-bin)(=|$)/), reason: "runs another command" },
  { programs: "fd fdfind", when: option("xX", "exec", "exec-batch"), reason: "runs another command" },
  { programs: "man", when: option("PHC", "pager", "html", "config-file"), reason: "runs another command" },
  { programs: "less", when: either(option("oO", "log-file"), argument(/^\+/)), reason: "writes or runs commands" },
  { programs: "rsync", when: option("e", "rsh", "rsync-path"), reason: "runs another command" },
  { programs: "scp sftp", when: option("SoFD"), reason: "runs another command" },
  { programs: "zip", when: option("T", "unzip-command"), reason: "runs another command" },
  { programs: "split", when: option("", "filter"), reason: "runs another command" },
  { programs: "date", when: option("s", "set"), reason: "sets the clock" },
  { programs: "hostname", when: argument(/^[^-]/), reason: "renames the machine" },
  {
    programs: "git",
    when: either(
      option("", "output", "output-directory", "exec", "upload-pack", "receive-pack", "ext-diff", "template", "config"),
      after("grep", option("O", "open-files-in-pager")),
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
