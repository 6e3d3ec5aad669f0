import {
  fallBackTo,
  findProgram,
  gitBashOf,
  type InstalledPrograms,
  isInside,
  looksBinary,
  readBytes,
  type Workspace,
} from "@gaia/core";

/** Folders that only the system's package manager fills. */
const PACKAGED =
  /^(?:(?:\/usr)?\/(?:s?bin|lib\w*)|\/usr\/share|\/(?:nix|gnu)\/store|(?:\/usr\/local|\/opt\/homebrew)\/Cellar)\//;
/** Downloaded programs go here, and so do people's own scripts. */
const LOCAL = /^\/usr\/local\/s?bin\//;

/** Programs that answer --help with their usage, and do nothing else. */
const KNOWS_HELP = new Set(
  `awk base32 base64 basename bash bc busybox bzip2 cat chgrp chmod chown cksum cmp column comm cp csplit curl cut date
  dd df diff dirname dmesg docker du env expand expr fd file find findmnt flock fmt fold free fzf gawk getent getopt git
  gpg grep groups gunzip gzip head helm hexdump hostname iconv id install ionice ip join journalctl jq kubectl less ln
  logger ls lsblk lscpu make md5sum mkdir mkfifo mktemp mount mv nice nl node nohup nproc numfmt od paste patch pgrep pip
  pip3 podman printenv ps python3 readlink realpath rev rg rm rmdir rsync sed seq setsid sha1sum sha256sum sha512sum
  shellcheck shfmt shred shuf sleep sort split sqlite3 ss stat stdbuf stty sudo systemctl tac tail tar tee terraform
  timeout touch tr tree truncate tsort umount uname unexpand uniq unlink unxz unzip uptime watch wc wget whoami xargs xxd
  xz yes yq zcat zip zsh zstd`.split(/\s+/),
);
/** These take `<subcommand> --help` as a request for help. To others, such as make, the word is a job to do. */
const HELP_FOR_SUBCOMMANDS = new Set("docker podman kubectl helm pip pip3 terraform".split(" "));

/** The arguments that make a program print its usage. Undefined unless it is known to do no more than that. */
export function helpArguments(name: string, subcommand: string | undefined): string[] | undefined {
  if (!KNOWS_HELP.has(name)) return undefined;
  return subcommand && HELP_FOR_SUBCOMMANDS.has(name) ? [subcommand, "--help"] : ["--help"];
}

/** The system's own program of a name on the PATH: never one that the user made, whatever it is called. */
export function findSystemProgram(
  workspace: Workspace,
  programs: InstalledPrograms,
  name: string,
): Promise<string | undefined> {
  const isSystems = async (path: string): Promise<boolean> => {
    if (!(await programs.trusts(path))) return false;
    const gitBash = gitBashOf(workspace);
    if (gitBash) return isInside(gitBash.root, path);
    const real = await workspace.realPath(path);
    // A link can give any program the name of a harmless one.
    const renamed = !PACKAGED.test(path) && !real.slice(real.lastIndexOf("/") + 1).startsWith(name);
    if (renamed) return false;
    return PACKAGED.test(real) || (LOCAL.test(real) && looksBinary((await readBytes(workspace, real, 4096)).bytes));
  };
  return findProgram(workspace, name, (path) => isSystems(path).catch(fallBackTo(false)), programs.env);
}
