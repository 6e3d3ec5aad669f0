import type { HarmlessUse } from "./harmless-use.ts";

/** Looking at files and folders, and making empty ones. */
export const FILE_USES: readonly HarmlessUse[] = [
  {
    commands: "ls",
    effect: "reads",
    options: `-1aAbBcCdfFgGhiklmnNopqQrRsStuUvxXZ -Iw= --all --almost-all --directory --human-readable --si --inode
      --reverse --recursive --size --full-time --group-directories-first --numeric-uid-gid --color[=] --classify[=]
      --sort= --time= --time-style= --block-size= --ignore= --hide= --format= --quoting-style=`,
    operands: "folders",
    recursive: "-R --recursive",
  },
  {
    commands: "find, gfind",
    effect: "reads",
    syntax: { wholeWords: true },
    options: `( ) ! -not -a -and -o -or -true -false -print -print0 -printf= -ls -prune -quit -depth -xdev -mount
      -maxdepth= -mindepth= -daystart -name= -iname= -path= -ipath= -wholename= -iwholename= -regex= -iregex=
      -regextype= -lname= -type= -xtype= -size= -empty -perm= -readable -writable -executable -user= -group= -uid= -gid=
      -nouser -nogroup -links= -inum= -samefile= -fstype= -mtime= -atime= -ctime= -mmin= -amin= -cmin= -newer= -anewer=
      -cnewer= -newermt= -newerat= -newerct=`,
    depth: "-maxdepth",
    operands: "folders",
    recursive: "always",
  },
  // A total shows no name but those that it was given.
  {
    commands: "du",
    effect: "reads",
    options: "-bchkmsx -B= --apparent-size --total --human-readable --inodes --summarize --one-file-system --exclude=",
    needs: "-s --summarize",
    operands: "text",
  },
  {
    commands: "du",
    effect: "reads",
    options: `-0abchkmsSx -dBt= --all --apparent-size --bytes --total --human-readable --si --inodes --summarize
      --one-file-system --max-depth= --block-size= --threshold= --exclude= --time[=]`,
    depth: "-d --max-depth",
    operands: "folders",
    recursive: "always",
  },
  {
    commands: "tree",
    effect: "reads",
    syntax: { wholeWords: true },
    options: "-a -d -f -i -h -s -p -u -g -D -F -C -n -t -r -x -J -L= -I= -P= --du --dirsfirst --noreport --prune",
    depth: "-L",
    operands: "folders",
    recursive: "always",
  },
  {
    commands: "stat",
    effect: "reads",
    options: "-Lft -c= --dereference --file-system --terse --format= --printf=",
    operands: "text",
  },
  { commands: "readlink", effect: "reads", options: "-efmnqsvz --canonicalize", operands: "text" },
  { commands: "realpath", effect: "reads", options: "-emsLPqz --relative-to= --relative-base=", operands: "text" },
  {
    commands: "file",
    effect: "reads",
    options: "-bhikL --brief --mime --mime-type --mime-encoding",
    operands: "files",
  },
  {
    commands: "md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum",
    effect: "reads",
    options: "-btz --binary --text --tag",
    operands: "files",
  },
  { commands: "shasum", effect: "reads", options: "-bt -a=", operands: "files" },
  { commands: "cksum, rev, bzcat, xzcat", effect: "reads", operands: "files" },
  { commands: "zcat", effect: "reads", options: "-f", operands: "files", addsSuffix: true },
  { commands: "lsattr", effect: "reads", options: "-ad", operands: "folders" },
  { commands: "getfacl", effect: "reads", options: "-acdenpt", operands: "text" },
  { commands: "namei", effect: "reads", options: "-lmox", operands: "text" },
  {
    commands: "cmp",
    effect: "reads",
    options: "-bls -in= --silent --quiet --verbose --bytes= --ignore-initial=",
    operands: "files",
  },
  {
    commands: "diff",
    effect: "reads",
    options: `-abBcEiNpqrstTuwyZ -CUIWx= --brief --recursive --new-file --text --side-by-side --suppress-common-lines
      --ignore-case --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr
      --report-identical-files --unified[=] --context[=] --color[=] --width= --label= --exclude=`,
    operands: "files",
    // Even without -r it compares the files in a folder.
    recursive: "always",
    followsLinks: "always",
  },
  {
    commands: "mkdir",
    effect: "changes",
    options: "-pv -m= --parents --verbose --mode=",
    operands: "new paths",
  },
  {
    commands: "touch",
    effect: "changes",
    options: "-acm -dtr= --no-create --date= --reference=",
    operands: "new paths",
  },
];
