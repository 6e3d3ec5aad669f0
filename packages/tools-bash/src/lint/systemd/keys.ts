/** The keys for how a process is run, limited and ended. Every kind of unit that starts processes takes these. */
const PROCESS = `User Group SupplementaryGroups DynamicUser WorkingDirectory RootDirectory UMask Nice OOMScoreAdjust
  Environment EnvironmentFile PassEnvironment StandardInput StandardOutput StandardError SyslogIdentifier
  RuntimeDirectory StateDirectory CacheDirectory LogsDirectory ConfigurationDirectory LoadCredential
  AmbientCapabilities CapabilityBoundingSet NoNewPrivileges PrivateTmp PrivateDevices PrivateNetwork ProtectSystem
  ProtectHome ReadWritePaths ReadOnlyPaths LimitNOFILE LimitNPROC LimitMEMLOCK KillMode KillSignal TimeoutSec`;
const RESOURCES = "CPUQuota CPUWeight MemoryHigh MemoryMax TasksMax Slice";
/** These keys belong in [Unit], but systemd still reads them in [Service]. */
const MOVED = "StartLimitInterval StartLimitBurst StartLimitAction FailureAction RebootArgument";

/**
 * The keys in common use, by section. Each release of systemd adds keys, so a key that is not listed is not reported. A
 * key that is listed must appear under every section that takes it, or it would be reported as misplaced.
 */
const KEYS: Readonly<Record<string, string>> = {
  Unit: `Description Documentation Requires Requisite Wants BindsTo PartOf Conflicts Before After OnFailure OnSuccess
    RequiresMountsFor DefaultDependencies StopWhenUnneeded RefuseManualStart RefuseManualStop StartLimitIntervalSec
    ConditionPathExists ConditionPathIsDirectory ConditionFileNotEmpty ConditionFileIsExecutable ConditionACPower
    ConditionVirtualization ConditionHost AssertPathExists ${MOVED}`,
  Install: "WantedBy RequiredBy Alias Also DefaultInstance",
  Service: `Type ExecStart ExecStartPre ExecStartPost ExecCondition ExecReload ExecStop ExecStopPost Restart RestartSec
    RemainAfterExit PIDFile BusName NotifyAccess Sockets TimeoutStartSec TimeoutStopSec RuntimeMaxSec WatchdogSec
    SuccessExitStatus RestartPreventExitStatus ${MOVED} ${PROCESS} ${RESOURCES}`,
  Timer: `OnCalendar OnActiveSec OnBootSec OnStartupSec OnUnitActiveSec OnUnitInactiveSec OnClockChange
    OnTimezoneChange Persistent AccuracySec RandomizedDelaySec WakeSystem Unit`,
  Socket: `ListenStream ListenDatagram ListenFIFO Accept SocketUser SocketGroup SocketMode Service ExecStartPre
    ExecStartPost ExecStopPre ExecStopPost ${PROCESS} ${RESOURCES}`,
  Path: "PathExists PathExistsGlob PathChanged PathModified DirectoryNotEmpty MakeDirectory Unit",
  Mount: `What Where Type Options ${PROCESS} ${RESOURCES}`,
  Automount: "Where TimeoutIdleSec",
  Swap: `What Options ${PROCESS} ${RESOURCES}`,
  Slice: RESOURCES,
};

/** What is wrong with a key in a section, as a finding's code and message. Undefined if nothing is known to be. */
export function keyFault(section: string, key: string): [code: string, message: string] | undefined {
  const own = keysOf(section);
  if (own.includes(key) || key.startsWith("X-")) return undefined;
  const home = Object.keys(KEYS).find((name) => keysOf(name).includes(key));
  if (home) return ["unit-misplaced-key", `${key}= belongs in [${home}]. systemd ignores it in [${section}].`];
  const meant = own.find((known) => isTypoOf(key.toLowerCase(), known.toLowerCase()));
  return meant
    ? ["unit-unknown-key", `systemd does not know ${key}=, and ignores it. Did you mean ${meant}=?`]
    : undefined;
}

function keysOf(section: string): string[] {
  return KEYS[section]?.split(/\s+/) ?? [];
}

/** Whether two words are the same but for one letter that is added, lost, wrong or swapped with the next. */
function isTypoOf(word: string, known: string): boolean {
  // This is an old spelling that systemd still reads.
  if (word === "bindto") return false;
  let at = 0;
  while (at < word.length && word[at] === known[at]) at += 1;
  const [a, b] = [word.slice(at), known.slice(at)];
  const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}
