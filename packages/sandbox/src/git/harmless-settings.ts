/** One line of a git config. A key without `=` has no value. */
export type Setting = readonly [key: string, value: string | undefined];

/**
 * Whether a setting can start a program. `place` means that it holds a path or URL, and is harmless unless that leads
 * somewhere unchecked.
 */
export type Harm = "none" | "place" | "unknown";

/** Judges a setting by a list of those known to start no program. Self-contained: see crash-watch.ts. */
export function harmOf([key, value = "true"]: Setting): Harm {
  const anyValue = `core.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)
    core.(autocrlf|eol|safecrlf|quotepath|whitespace|abbrev|compression|sharedrepository|untrackedcache|commentchar)
    core.sparsecheckout(cone)? index.(sparse|version) extensions.(objectformat|refstorage|worktreeconfig|relativeworktrees)
    (user|author|committer).(name|email) user.useconfigonly init.defaultbranch (color|advice)(.@)?.[a-z]+
    branch.@.(merge|rebase|description|vscode-merge-base|gh-merge-base) branch.(autosetupmerge|autosetuprebase|sort)
    remote.@.(fetch|tagopt|prune|mirror|promisor|partialclonefilter|gh-resolved) lfs.repositoryformatversion
    submodule.(active|recurse) submodule.@.(active|branch|ignore|shallow) pull.(rebase|ff) fetch.(prune|prunetags)
    push.(default|autosetupremote|followtags) merge.(ff|conflictstyle|log) rebase.(autostash|autosquash|updaterefs)
    diff.(renames|algorithm|context|colormoved|mnemonicprefix|noprefix|ignoresubmodules) log.(date|decorate|follow)
    status.(short|branch|showuntrackedfiles|relativepaths) commit.(verbose|cleanup) tag.sort rerere.(enabled|autoupdate)
    (gc|maintenance).auto receive.deny(currentbranch|nonfastforwards|deletes) i18n.(commit|logoutput)encoding
    options.(no-commit|edit|signoff|record-origin|allow-ff|mainline|allow-empty|allow-empty-message|strategy-option)
    options.(keep-redundant-commits|drop-redundant-commits|allow-rerere-auto|default-msg-cleanup)`;
  const plainAlias =
    /^(status|checkout|switch|branch|commit|log|diff|show|add|stash)( (-[abmpsv]+|-\d+|[A-Za-z][\w~^]*|--(oneline|graph|all|decorate|short|stat|cached|staged|amend|no-edit)))*$/;
  const someValues: Record<string, RegExp> = {
    "core.fsmonitor|(commit|tag).gpgsign": /^(false|no|off|0|)$/i,
    "core.hookspath": /^\/dev\/null$/,
    "core.pager": /^(cat|)$/,
    "submodule.@.update": /^(checkout|rebase|merge|none)$/,
    "options.strategy": /^(ort|recursive|resolve|octopus|ours|subtree)$/,
    "filter.lfs.(clean|smudge|process|required)":
      /^(true|git-lfs ((clean|smudge)( --skip)? -- %f|filter-process( --skip)?))$/,
    "alias.[a-z0-9-]+": plainAlias,
  };
  const places = `core.worktree remote.@.(push)?url submodule.@.url branch.@.(push)?remote remote.pushdefault`;

  // In these lists a dot is literal, and @ stands for the name of any branch, remote or submodule.
  const among = (list: string): boolean =>
    new RegExp(`^(${list.replace(/\s+/g, "|").replaceAll(".", "\\.").replaceAll("@", ".+")})$`).test(key);
  if (among(anyValue) || Object.entries(someValues).some(([list, values]) => among(list) && values.test(value))) {
    return "none";
  }
  if (!among(places)) return "unknown";
  // `helper::address` and an unknown scheme each name a program, and a leading dash is an option for ssh.
  if (key !== "core.worktree" && /^((https?|ssh|git):\/\/)?(\w[\w.%+:-]*@)?\w[\w.-]*[:/]/.test(value)) {
    if (/^[^/]*::|^(?!(https?|ssh|git|file):)[^/]*:\/\//.test(value)) return "unknown";
    if (/^(?!file:\/\/)[^/]*:/.test(value)) return "none";
  }
  return /^file:\/\/\/[^%]*$|^(?![-~])[^:]*$/.test(value) ? "place" : "unknown";
}
