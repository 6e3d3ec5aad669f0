/**
 * What a sweep covers. Paths hold one byte in each character, so that a name which is not UTF-8 cannot hide anything.
 */
export interface SweepPlan {
  root: string;
  /** The top of the repository around the root, or the root itself. */
  top: string;
  home: string;
  /** Where commands can write, and the hidden places within, where they cannot. */
  areas: string[];
  hidden: string[];
  /** The sandbox's temporary folders, on the host. */
  privateFolder: string;
  /** The system's and the user's git config. */
  sharedSettings: string[];
  /** Other files that must stay as the user left them. */
  startupFiles: string[];
  /** The path of git. Unlike the others, this is an ordinary string. */
  git: string | undefined;
}
