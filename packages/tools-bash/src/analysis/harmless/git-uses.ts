import type { HarmlessUse } from "./harmless-use.ts";

const DIFF_OPTIONS = `-bpsuwRWz -SG= -UM[=] --patch --no-patch --raw --stat[=] --shortstat --numstat --summary
  --name-only --name-status --check --color[=] --no-color --word-diff[=] --color-words[=] --unified[=] --no-renames
  --find-renames[=] --ignore-all-space --ignore-space-change --ignore-blank-lines --function-context --minimal
  --patience --histogram --no-ext-diff --no-textconv --diff-filter=`;
const COMMIT_OPTIONS = `-NUM -i -n= --oneline --graph --all --branches[=] --tags[=] --remotes[=] --decorate[=]
  --no-decorate --abbrev-commit --reverse --merges --no-merges --first-parent --left-right --topo-order --date-order
  --follow --pretty[=] --format[=] --date= --max-count= --skip= --since= --after= --until= --before= --author=
  --committer= --grep=`;
/** `%G` and `%(signature)` start gpg. */
const PLAIN_FORMAT = { "--pretty --format": /^(?!.*(%[-+ ]?G|signature))/s };
const REF_FILTERS = "--contains[=] --no-contains[=] --merged[=] --no-merged[=] --points-at[=] --sort= --format=";
const NAMES = /^(\w[^ ]*( |$)){1,2}$/;

/** Reading a repository, and the changes to it that lose nothing. */
export const GIT_USES: readonly HarmlessUse[] = [
  {
    commands: "git status",
    effect: "reads",
    options: "-bsz -u[=] --short --branch --long --show-stash --porcelain[=] --untracked-files[=] --ignored[=]",
    operands: "text",
  },
  {
    commands: "git log",
    effect: "reads",
    options: `${COMMIT_OPTIONS} ${DIFF_OPTIONS}`,
    values: PLAIN_FORMAT,
    operands: "text",
    repository: "history",
  },
  {
    commands: "git show",
    effect: "reads",
    options: `${COMMIT_OPTIONS} ${DIFF_OPTIONS}`,
    values: PLAIN_FORMAT,
    operands: "text",
    repository: "changes",
  },
  {
    commands: "git diff",
    effect: "reads",
    options: `${DIFF_OPTIONS} --cached --staged --merge-base --quiet --exit-code`,
    operands: "text",
    repository: "changes",
  },
  {
    commands: "git grep",
    effect: "reads",
    options: `-cEFhHiIlLnoPqvwW -ABCe= --cached --count --ignore-case --line-number --word-regexp --invert-match
      --extended-regexp --fixed-strings --files-with-matches --name-only`,
    script: { instead: "-e" },
    operands: "text",
    repository: "matches",
  },
  {
    commands: "git blame",
    effect: "reads",
    options: "-elpstw -L= --porcelain --line-porcelain --date=",
    operands: "files",
  },
  {
    commands: "git shortlog",
    effect: "reads",
    options: "-NUM -ens --email --numbered --summary --all --no-merges --since= --until= --author=",
    operands: "text",
  },
  {
    commands: "git rev-list",
    effect: "reads",
    options:
      "-NUM -n= --count --all --left-right --no-merges --reverse --max-count= --max-parents[=] --since= --until=",
    operands: "text",
  },
  {
    commands: "git rev-parse",
    effect: "reads",
    options:
      "-q --verify --quiet --short[=] --abbrev-ref[=] --show-toplevel --show-prefix --git-dir --is-inside-work-tree",
    operands: "text",
  },
  {
    commands: "git describe",
    effect: "reads",
    options: "--all --tags --always --long --exact-match --contains --dirty[=] --abbrev[=] --match=",
    operands: "text",
  },
  {
    commands: "git ls-files",
    effect: "reads",
    options: "-cdimostuz --cached --deleted --ignored --modified --others --stage --exclude-standard --full-name --eol",
    operands: "text",
  },
  { commands: "git ls-tree", effect: "reads", options: "-dlrtz --long --name-only --full-tree", operands: "text" },
  { commands: "git merge-base", effect: "reads", options: "-a --all --is-ancestor", operands: "text" },
  { commands: "git show-ref", effect: "reads", options: "--heads --tags --verify", operands: "text" },
  { commands: "git check-ignore", effect: "reads", options: "-qv --verbose", operands: "text" },
  { commands: "git count-objects", effect: "reads", options: "-Hv", operands: "none" },
  { commands: "git stash list, git worktree list", effect: "reads", operands: "none" },
  {
    commands: "git reflog",
    effect: "reads",
    options: "-NUM -n= --all --oneline --date=",
    operands: "text",
    pattern: /^(HEAD|show( \w[^ ]*)?)?$/,
  },
  { commands: "git remote -v", effect: "reads", operands: "none", repository: "settings" },
  {
    commands: "git remote get-url",
    effect: "reads",
    options: "--push --all",
    operands: "text",
    repository: "settings",
  },
  {
    commands: "git branch",
    effect: "reads",
    options: `-arv --all --remotes --verbose --show-current --no-color ${REF_FILTERS}`,
    values: PLAIN_FORMAT,
    operands: "none",
  },
  {
    commands: "git branch",
    effect: "reads",
    options: `-arv --list --all --remotes --verbose --no-color ${REF_FILTERS}`,
    needs: "--list --contains --no-contains --merged --no-merged --points-at",
    values: PLAIN_FORMAT,
    operands: "text",
  },
  { commands: "git branch", effect: "changes", operands: "text", pattern: NAMES },
  { commands: "git tag", effect: "reads", options: `-n[=] ${REF_FILTERS}`, values: PLAIN_FORMAT, operands: "none" },
  {
    commands: "git tag",
    effect: "reads",
    options: `-l -n[=] --list ${REF_FILTERS}`,
    needs: "-l --list --contains --no-contains --merged --no-merged --points-at",
    values: PLAIN_FORMAT,
    operands: "text",
  },
  { commands: "git tag", effect: "changes", options: "-a -m= --annotate --message=", operands: "text", pattern: NAMES },
  {
    commands: "git add",
    effect: "changes",
    options: "-AnNuv --all --update --intent-to-add --dry-run --verbose",
    operands: "text",
    repository: "staging",
  },
  { commands: "git checkout", effect: "changes", options: "-q -b= --quiet", needs: "-b", operands: "none" },
  {
    commands: "git switch",
    effect: "changes",
    options: "-q -c= --quiet --create=",
    needs: "-c --create",
    operands: "none",
  },
  {
    commands: "git checkout, git switch",
    effect: "changes",
    options: "-q --quiet",
    operands: "branch",
    pattern: /^\w[\w./-]*$/,
  },
];
