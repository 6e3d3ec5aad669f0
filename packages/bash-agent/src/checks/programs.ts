const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Programs and builtins whose result depends on files alone, so that it is the same in a trial as for real. */
export const WORKS_ON_FILES: ReadonlySet<string> = names(`
  : [ [[ awk base64 basename bash bc break bunzip2 bzcat bzip2 cat cd chmod cksum cmp column comm continue cp csplit cut
  date declare diff dirname dos2unix du echo egrep exit expand expr false fgrep file find fmt fold gawk grep gunzip gzip head
  hexdump iconv join jq let ln local ls mapfile md5sum mkdir mv nl numfmt od paste printf pwd read readarray readlink
  realpath rename return rev rg rm rmdir sed seq set sh sha1sum sha256sum sha512sum shift shopt sort split stat strings tac
  tail tar tee test touch tr tree true truncate uniq unxz unzip wc xargs xxd xz xzcat zcat zgrep zip zstd`);

/** Bash's builtins and keywords. */
export const BUILTINS: ReadonlySet<string> = names(`
  . : [ [[ alias bg bind break builtin caller cd command compgen complete continue declare dirs disown echo enable eval exec
  exit export false fg getopts hash help history jobs kill let local mapfile popd printf pushd pwd read readarray readonly
  return set shift shopt source test time times trap true type typeset ulimit umask unalias unset wait`);

/** Programs that need a network, a service, a repository or privileges. A trial has none of these. */
export const NEEDS_THE_MACHINE: ReadonlySet<string> = names(`
  apk apt apt-get aws brew chown crontab curl dig dnf doas docker gcloud git helm host inotifywait ip iptables journalctl
  kill killall kubectl logger mail mount mysql mysqldump nc netstat nmap notify-send npm nslookup pacman passwd pg_dump
  ping pip pkill podman psql reboot scp sendmail service sftp shutdown smartctl ss ssh su sudo systemctl traceroute ufw
  umount useradd userdel usermod wget yum`);

const ONLY_READS = names(`
  : [ [[ apropos arch awk base64 basename bc blkid break bzcat cal cat cksum cmp column comm command continue cut date
  df diff dig dirname dmesg du echo egrep env exit expand expr false fgrep file find findmnt fmt fold free gawk getconf
  getent grep groups head hexdump host hostname id iostat join journalctl jq last lastlog ldd let local locale locate ls
  lsb_release lsblk lscpu lsmod lsof lspci lsusb man md5sum netstat nl nproc nslookup numfmt od paste pgrep pidof ping
  printenv printf ps pstree pwd read readlink realpath rev rg sed sensors seq sha1sum sha256sum sha512sum sort ss stat
  strings sw_vers tac tail test timeout top tr tree true tty type ulimit uname uniq uptime vm_stat vmstat w wc whatis
  whereis which who whoami xargs xxd xzcat zcat zgrep`);

/** Programs that can change things, each with a pattern for the arguments with which it only reads. */
const READING_USES: Readonly<Record<string, RegExp>> = {
  git: /^(--no-pager )?(log|show|diff|status|blame|shortlog|rev-list|rev-parse|describe|ls-files|ls-tree|grep|for-each-ref|count-objects|config --(get|list)|stash list|(branch|tag|remote)( (-[arvl]+|--(list|all|merged|no-merged|show-current|sort=\S+)( \w+)?))*$)/,
  systemctl: /^(--\S+ )*(status|is-|list-|show|cat)|^--(failed|type\S*)$/,
  docker: /^(ps|images|inspect|logs|info|version|top|stats|\w+ (ls|inspect|df))\b/,
  podman: /^(ps|images|inspect|logs|info|version|top|stats|\w+ (ls|inspect|df))\b/,
  kubectl: /^(get|describe|logs|top|version)\b/,
  ip: /^(-\w+ )*\w+( (show|list|get)\b.*)?$/,
  apt: /^(list|show|policy|search)\b/,
  dpkg: /^(-[lLsS]|--(list|status|get-selections))\b/,
  rpm: /^-q/,
  npm: /^(ls|list|outdated|view)\b/,
  pip: /^(list|show|freeze)\b/,
  brew: /^(list|info|outdated)\b/,
  crontab: /^-l$/,
  mount: /^$/,
  sysctl: /^(-[an] ?)?[\w.]*$/,
  timedatectl: /^(status)?$/,
  hostnamectl: /^(status)?$/,
  tar: /^(-?[zjJv]*t[zjJv]*f|--list) /,
  unzip: /^-l /,
  gzip: /^-(l|dc|cd) /,
  gunzip: /^-c /,
  curl: /^(-[sSILf]+ |-o \/dev\/null |(-w|--max-time) \S+ )*\S+$/,
};
/** Matches the options that make a program write although it usually only reads. */
const WRITING_OPTION =
  /\s-(delete|fprint\w*|fls)\b|\b(sed|perl)\b[^|]*\s(-\w*i|--in-place)|\bsort\b[^|]*\s-o|\bdate\b[^|]*\s(-s|--set)|\bdmesg\b[^|]*\s-[cC]|\bhostname +\w|\bss\b[^|]*\s-K|--(vacuum|rotate|output=)|\bsystem ?\(|\bprintf?\b[^'|;]*> *"/;

/** Says why a command that was not tried may change something. Returns undefined if it is known only to read. */
export function mayChangeSomething(command: string, programs: readonly string[]): string | undefined {
  const unquoted = command.replace(/'[^']*'|"[^"]*"/g, "x");
  if (/>>?\s*(?!\/dev\/null|&|\s|>)/.test(unquoted) || WRITING_OPTION.test(command)) return "it writes to a file";
  const commands = unquoted.replace(/\s*\d?>\S+/g, "").split(/[|;&\n()`]+/);
  const unknown = programs.find((program) => {
    if (ONLY_READS.has(program)) return false;
    const uses = commands.map((each) => each.trim().split(/\s+/)).filter((parts) => parts.includes(program));
    const args = uses.map((parts) => parts.slice(parts.indexOf(program) + 1).join(" "));
    const reads = (text: string): boolean =>
      (!program.includes("/") && /^(--version|-V)$/.test(text)) ||
      (/^(node|npm|ruby|php|nginx)$/.test(program) && text === "-v") ||
      (Object.hasOwn(READING_USES, program) && READING_USES[program]?.test(text) === true);
    return args.length === 0 || !args.every(reads);
  });
  return unknown && `${unknown} is not known only to read when used so`;
}
