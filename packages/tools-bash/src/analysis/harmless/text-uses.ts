import { isAwkFilter } from "./awk-filter.ts";
import type { HarmlessUse } from "./harmless-use.ts";
import { isJqFilter, isSedFilter } from "./scripts.ts";

/** Showing, searching and filtering text. */
export const TEXT_USES: readonly HarmlessUse[] = [
  {
    commands: "cat",
    effect: "reads",
    options: "-AbeEnstTuv --show-all --show-ends --show-tabs --show-nonprinting --number --number-nonblank",
    operands: "files",
  },
  { commands: "tac", effect: "reads", options: "-br -s=", operands: "files" },
  { commands: "nl", effect: "reads", options: "-p -binsvw=", operands: "files" },
  {
    commands: "head",
    effect: "reads",
    options: "-NUM -qvz -cn= --quiet --verbose --bytes= --lines=",
    operands: "files",
  },
  {
    commands: "tail",
    effect: "reads",
    options: "-NUM -fFqvz -cn= --quiet --verbose --retry --follow[=] --bytes= --lines= --pid=",
    operands: "files",
  },
  {
    commands: "wc",
    effect: "reads",
    options: "-clLmw --bytes --chars --lines --words --max-line-length",
    operands: "files",
  },
  {
    commands: "grep, egrep, fgrep",
    effect: "reads",
    options: `-NUM -abcEFGhHiIlLnoPqrRsTUvwxzZ -ABCem= -f=FILE --extended-regexp --fixed-strings --perl-regexp
      --ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches --files-without-match
      --only-matching --quiet --silent --no-messages --line-number --byte-offset --with-filename --no-filename --null
      --null-data --text --line-buffered --recursive --dereference-recursive --no-group-separator --color[=] --colour[=]
      --regexp= --file=FILE --max-count= --after-context= --before-context= --context= --binary-files= --include=
      --exclude= --exclude-dir=`,
    script: { instead: "-e --regexp -f --file" },
    operands: "files",
    recursive: "-r -R --recursive --dereference-recursive",
    followsLinks: "-R --dereference-recursive",
    filters: { files: "--include", notFiles: "--exclude", notFolders: "--exclude-dir" },
  },
  {
    commands: "zgrep",
    effect: "reads",
    options: "-cEFhHilnovwx -ABCem=",
    script: { instead: "-e" },
    operands: "files",
    addsSuffix: true,
  },
  {
    commands: "rg",
    effect: "reads",
    options: `-acFHiIlnNoPqsSuUvwx -ABCegmMtT= --ignore-case --smart-case --case-sensitive --fixed-strings --word-regexp
      --invert-match --count --count-matches --files-with-matches --files-without-match --only-matching --line-number
      --no-line-number --with-filename --no-filename --heading --no-heading --column --multiline --hidden --no-ignore
      --json --stats --quiet --regexp= --glob= --iglob= --type= --type-not= --max-count= --max-depth= --max-columns=
      --context= --after-context= --before-context= --color= --sort=`,
    script: { instead: "-e --regexp" },
    operands: "files",
    recursive: "always",
  },
  {
    commands: "sed, gsed",
    effect: "reads",
    options: "-Enrsuz -e= --quiet --silent --regexp-extended --null-data --expression=",
    script: { instead: "-e --expression", allowed: isSedFilter },
    operands: "files",
  },
  {
    commands: "awk, gawk, mawk, nawk",
    effect: "reads",
    syntax: { optionsFirst: true },
    options: "-Fv=",
    script: { allowed: isAwkFilter },
    operands: "files",
  },
  {
    commands: "jq",
    effect: "reads",
    options: `-acCejMnrRsS --raw-output --join-output --ascii-output --compact-output --sort-keys --slurp --null-input
      --raw-input --exit-status --monochrome-output --tab --stream --indent= --arg== --argjson==`,
    script: { allowed: isJqFilter },
    operands: "files",
  },
  {
    commands: "sort",
    effect: "reads",
    options: `-bcCdfghiMmnRrsuVz -kSt= --numeric-sort --general-numeric-sort --human-numeric-sort --version-sort
      --month-sort --random-sort --reverse --unique --stable --ignore-case --ignore-leading-blanks --zero-terminated
      --check[=] --key= --field-separator= --buffer-size= --parallel=`,
    operands: "files",
  },
  {
    commands: "uniq",
    effect: "reads",
    syntax: { optionsFirst: true },
    options: `-cdDiuz -fsw= --count --repeated --unique --ignore-case --all-repeated[=] --group[=] --skip-fields=
      --skip-chars= --check-chars=`,
    operands: "files",
    // It writes to a second operand.
    pattern: /^[^ ]*$/,
  },
  {
    commands: "xxd",
    effect: "reads",
    syntax: { wholeWords: true, optionsFirst: true },
    options: "-a -b -e -i -p -ps -r -u -c= -g= -l= -s=",
    operands: "files",
    pattern: /^[^ ]*$/,
  },
  {
    commands: "cut",
    effect: "reads",
    options: `-nsz -bcdf= --complement --only-delimited --bytes= --characters= --fields= --delimiter=
      --output-delimiter=`,
    operands: "files",
  },
  { commands: "paste", effect: "reads", options: "-sz -d= --serial --delimiters=", operands: "files" },
  { commands: "join", effect: "reads", options: "-iz -12aejotv= --header --nocheck-order", operands: "files" },
  { commands: "comm", effect: "reads", options: "-123z --total --nocheck-order", operands: "files" },
  { commands: "column", effect: "reads", options: "-tx -cos= --table --separator=", operands: "files" },
  { commands: "fold", effect: "reads", options: "-bs -w= --spaces --width=", operands: "files" },
  { commands: "fmt", effect: "reads", options: "-csu -w= --width=", operands: "files" },
  { commands: "expand", effect: "reads", options: "-i -t= --tabs=", operands: "files" },
  { commands: "unexpand", effect: "reads", options: "-a -t= --tabs=", operands: "files" },
  { commands: "shuf", effect: "reads", options: "-z -in= --input-range= --head-count=", operands: "files" },
  { commands: "od", effect: "reads", options: "-abcdovx -AjNt= -w[=]", operands: "files" },
  { commands: "hexdump", effect: "reads", options: "-bcCdovx -ns=", operands: "files" },
  // It takes options from a file named after `@`.
  {
    commands: "strings",
    effect: "reads",
    options: "-af -n=",
    values: { "-n": /^\d+$/ },
    operands: "files",
    pattern: /^[^@]*$/,
  },
  { commands: "base32, base64", effect: "reads", options: "-d -w= --decode --wrap=", operands: "files" },
  {
    commands: "iconv",
    effect: "reads",
    options: "-cls -ft= --from-code= --to-code=",
    values: { "-f -t --from-code --to-code": /^[\w-]+(\/\/\w+)*$/ },
    operands: "files",
  },
  {
    commands: "tr",
    effect: "reads",
    syntax: { optionsFirst: true },
    options: "-cCdst --complement --delete --squeeze-repeats",
    operands: "text",
  },
  {
    commands: "numfmt",
    effect: "reads",
    options: "-d= --from= --to= --field= --suffix= --format= --padding= --header[=]",
    operands: "text",
  },
  { commands: "seq", effect: "reads", options: "-NUM -w -fs= --equal-width --format= --separator=", operands: "text" },
];
