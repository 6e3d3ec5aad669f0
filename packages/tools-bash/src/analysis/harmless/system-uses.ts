import type { HarmlessUse } from "./harmless-use.ts";

/** The columns of `ps` that show neither a process's arguments nor its environment. */
export const PS_COLUMN: string =
  `(pid|ppid|pgid|sid|tid|uid|gid|user|euser|ruser|group|comm|ucomm|stat|state|tty|psr|nlwp|ni|nice|pri
  |%cpu|pcpu|%mem|pmem|rss|vsz|sz|time|cputime|etime|etimes|start|lstart|stime|wchan|unit)`.replace(/\s/g, "");
const PS_COLUMNS = new RegExp(`^([-+]?${PS_COLUMN}(:\\d+)?=?(,|$))+$`);
const PGREP_OPTIONS = "-cinovx -dgGPtuU= --count --exact --newest --oldest --parent= --euid=";

/** The state of the machine. */
export const SYSTEM_USES: readonly HarmlessUse[] = [
  {
    commands: "df",
    effect: "reads",
    options: `-ahHiklmPT -Btx= --all --human-readable --si --inodes --local --portability --print-type --total
      --output[=] --block-size= --type= --exclude-type=`,
    operands: "text",
  },
  {
    commands: "free",
    effect: "reads",
    options: "-bghklmtw -cs= --bytes --kilo --mega --giga --human --si --total --wide",
    operands: "none",
  },
  { commands: "uptime", effect: "reads", options: "-ps --pretty --since", operands: "none" },
  { commands: "vmstat", effect: "reads", options: "-adDnstw -S=", operands: "text" },
  { commands: "mpstat", effect: "reads", options: "-Au -P=", operands: "text" },
  { commands: "iostat", effect: "reads", options: "-cdhkmtxyz", operands: "text" },
  {
    commands: "uname",
    effect: "reads",
    options: "-aimnoprsv --all --machine --kernel-name --kernel-release",
    operands: "none",
  },
  { commands: "hostname", effect: "reads", options: "-fiIs --fqdn --short", operands: "none" },
  { commands: "whoami, users, arch, tty, sw_vers, getenforce", effect: "reads", operands: "none" },
  { commands: "nproc", effect: "reads", options: "--all", operands: "none" },
  { commands: "id", effect: "reads", options: "-gGnru --user --group --groups --name", operands: "text" },
  { commands: "groups", effect: "reads", operands: "text" },
  { commands: "who", effect: "reads", options: "-abHqru", operands: "none" },
  { commands: "last", effect: "reads", options: "-NUM -aFiwx -nst=", operands: "text" },
  { commands: "lastlog", effect: "reads", options: "-btu=", operands: "none", partial: true },
  { commands: "getconf", effect: "reads", options: "-a", operands: "text" },
  { commands: "mount", effect: "reads", options: "-l -t=", operands: "none", partial: true },
  { commands: "mountpoint", effect: "reads", options: "-dq", operands: "text" },
  {
    commands: "swapon",
    effect: "reads",
    options: "-s --show[=] --summary --bytes --noheadings",
    operands: "none",
    partial: true,
  },
  // With an `=` it sets the value. These groups hold no keys or seeds.
  {
    commands: "sysctl",
    effect: "reads",
    options: "-n",
    operands: "text",
    pattern: /^(((vm|fs|kernel|hw|net\.core)(\.[\w-]+)+|net\.ipv4\.(?!\w*key)\w+)( |$))+$/,
    partial: true,
  },
  { commands: "pstree", effect: "reads", options: "-AcglnpsTu", operands: "text", procpsOnly: true, partial: true },
  { commands: "getent passwd, getent group, getent services", effect: "reads", operands: "text" },
  { commands: "locale", effect: "reads", options: "-a", operands: "none" },
  { commands: "lsb_release", effect: "reads", options: "-acdirs", operands: "none" },
  {
    commands: "date",
    effect: "reads",
    options: "-Ru -dr= -I[=] --utc --rfc-email --iso-8601[=] --rfc-3339= --date= --reference=",
    operands: "text",
    // Any other operand sets the clock.
    pattern: /^(\+|$)/,
  },
  { commands: "lscpu", effect: "reads", options: "-J -ep[=] --json", operands: "none" },
  { commands: "timedatectl, hostnamectl", effect: "reads", operands: "text", pattern: /^(status)?$/ },
  { commands: "lsmod, lsmem", effect: "reads", operands: "none" },
  { commands: "lspci", effect: "reads", options: "-kntv", operands: "none" },
  { commands: "lsusb", effect: "reads", options: "-tv", operands: "none" },
  {
    commands: "lsblk",
    effect: "reads",
    options: "-abdfJlmnpPrSt -eox= --all --bytes --fs --json --list --nodeps --noheadings --paths --output=",
    operands: "text",
  },
  {
    commands: "findmnt",
    effect: "reads",
    options: "-bDJlnrR -oStT= --df --json --list --noheadings --real --output= --types= --target=",
    operands: "text",
  },
  {
    commands: "ps",
    effect: "reads",
    // ps reads a line that it cannot parse again in BSD's way, where `e` and `u` show environments and arguments.
    options: "-AeH -CopU= --forest --no-headers --no-heading --pid= --ppid= --user= --sort=",
    values: { "-o --sort": PS_COLUMNS, "-p --pid --ppid": /^[\d,]+$/ },
    operands: "none",
    procpsOnly: true,
  },
  { commands: "top", effect: "reads", options: "-1bHi -dnopu=", needs: "-b", operands: "none", procpsOnly: true },
  // On some systems -l and -f together show the arguments.
  { commands: "pgrep", effect: "reads", options: `${PGREP_OPTIONS} -l --list-name`, operands: "text" },
  { commands: "pgrep", effect: "reads", options: `${PGREP_OPTIONS} -f --full`, operands: "text" },
  { commands: "pidof", effect: "reads", options: "-sx", operands: "text" },
  {
    commands: "ss",
    effect: "reads",
    options: "-46aeHilmnOopstuwx --all --listening --numeric --processes --summary --tcp --udp --unix --no-header",
    operands: "text",
  },
  { commands: "netstat", effect: "reads", options: "-46aeilnoprstuwx", operands: "none" },
  { commands: "lsof", effect: "reads", options: "-nPt -is[=]", needs: "-i", operands: "text", pattern: /^(\w*:\d+)?$/ },
  {
    commands: "ip",
    effect: "reads",
    syntax: { wholeWords: true, optionsFirst: true },
    options: "-4 -6 -br -brief -c -color -d -details -h -human -j -json -o -oneline -p -pretty -s -stats",
    operands: "text",
    // `ip a s` shows, but `ip l s` sets.
    pattern: /^((a|addr|address|l|link|r|route|n|neigh|neighbou?r|rule)($| (show|list|ls|get)( |$))|(a|addr) s( |$))/,
  },
  {
    commands: "dmesg",
    effect: "reads",
    options:
      "-deHkPrtTux -fl= --ctime --human --kernel --nopager --decode --color[=] --facility= --level= --since= --until=",
    operands: "none",
  },
  { commands: "dpkg -l, dpkg -L, dpkg -s, dpkg -S", effect: "reads", operands: "text" },
  {
    commands: "dpkg --list, dpkg --get-selections, rpm -qa",
    effect: "reads",
    operands: "text",
    pattern: /^[\w*+.: -]*$/,
    partial: true,
  },
  {
    commands: "apt list",
    effect: "reads",
    options: "-a --installed --upgradable --all-versions",
    operands: "text",
  },
  {
    commands: "apt show, apt search, apt policy, apt-cache show, apt-cache search, apt-cache policy",
    effect: "reads",
    operands: "text",
  },
];
