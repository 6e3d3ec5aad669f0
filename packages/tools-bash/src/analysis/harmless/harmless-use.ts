/** What a program does with the words that are not options. */
export type Operands =
  | "none"
  | "text"
  /** Shows what is in these files. */
  | "files"
  /** Shows the names in these folders, or in the current one, and at most the size and dates of files. */
  | "folders"
  /** Creates these, and leaves the content of those that exist. */
  | "new paths"
  /** Makes this the shell's folder. */
  | "next folder"
  /** Checks this branch out. Anything else in its place would be a file to revert. */
  | "branch";

/** A way of using some programs that destroys nothing, runs nothing else and shows no secret of its own accord. */
export interface HarmlessUse {
  /** Programs, each with its subcommand if it has one, with commas between. */
  commands: string;
  /** Whether it only reads, or also makes a change that loses nothing. */
  effect: "reads" | "changes";
  /**
   * Every option that is allowed. `-ab` is two letters, and `-NUM` a number such as `-5`. After a name, `=` is a
   * value, `==` two values, `=FILE` a file that it reads, and `[=]` a value that must be attached if there is one.
   */
  options?: string;
  /** Without it, options are read as GNU programs do: in clusters, and also after operands. */
  syntax?: {
    /** `-name` is one option, and `--` is none. */
    wholeWords?: true;
    /** Whatever follows the first operand is an operand. */
    optionsFirst?: true;
    /** Every word is an operand. */
    noOptions?: true;
  };
  /** One of these options must be given. */
  needs?: string;
  /** For some options, with spaces between, the only values that are allowed. */
  values?: Readonly<Record<string, RegExp>>;
  /** The first operand is a pattern or a script, unless one of the options in `instead` gives that. */
  script?: { instead?: string; allowed?: (text: string) => boolean };
  operands: Operands;
  /** What the operands must be, with a space between each two. */
  pattern?: RegExp;
  /** The options with which it goes through all below its operands, or the current folder. */
  recursive?: "always" | `-${string}`;
  /** The options that say how many levels of that it shows. */
  depth?: string;
  /** In place of a file that is missing, it reads the compressed one of that name. */
  addsSuffix?: true;
  /** The options with which it follows the links that it finds there. */
  followsLinks?: "always" | `-${string}`;
  /** The options that narrow that walk by a glob on names. */
  filters?: { files: string; notFiles: string; notFolders: string };
  /** What it shows or stages of the repository, which git itself is asked to name. */
  repository?: "changes" | "history" | "matches" | "staging" | "settings";
  /** It may be given values that are only known when it runs, as it takes no word for a file or an option. */
  anyValues?: true;
  /** It holds for Linux's usual ps and top. Those of BusyBox and the BSDs show the arguments of processes. */
  procpsOnly?: true;
  /** The program's main work is not described here, so `--allow` with its name still covers its plain uses. */
  partial?: true;
}
