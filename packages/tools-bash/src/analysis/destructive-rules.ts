import { after, argument, either, option } from "./argument-tests.ts";
import type { ProgramRule } from "./program-rules.ts";

/** Uses that can destroy something. The first rule that holds gives the warning. */
export const DESTRUCTIVE: readonly ProgramRule[] = [
  { programs: "rm", when: option("rR", "recursive"), reason: "-r deletes folders and everything in them" },
  { programs: "rm unlink", reason: "deletes files for good" },
  { programs: "shred", reason: "overwrites files beyond recovery" },
  { programs: "truncate", reason: "cuts off the content of files" },
  { programs: "dd", when: argument(/^of=(?!\/dev\/null$)/), reason: "overwrites its output file or device" },
  { programs: "mkfs mke2fs mkswap wipefs blkdiscard", reason: "erases what is on a device" },
  {
    programs: "fdisk sfdisk sgdisk parted",
    when: (args) => !args.includes("-l"),
    reason: "can rewrite a partition table",
  },
  { programs: "chmod", when: option("R", "recursive"), reason: "-R changes the permissions of a whole tree" },
  { programs: "chown chgrp", when: option("R", "recursive"), reason: "-R changes the owner of a whole tree" },
  { programs: "find gfind", when: after("-delete"), reason: "-delete removes every file that matches" },
  { programs: "sed gsed", when: option("i", "in-place"), reason: "-i rewrites files in place" },
  { programs: "rsync", when: argument(/^--(del|remove-source)/), reason: "deletes files with these options" },
  { programs: "mv", when: (args) => args.at(-1) === "/dev/null", reason: "to /dev/null keeps nothing" },
  { programs: "crontab", when: option("r"), reason: "-r removes every scheduled job" },
  { programs: "pkill killall", reason: "ends every process that matches" },
  { programs: "kill", when: (args) => args.slice(1).includes("-1"), reason: "-1 ends all of your processes" },
  { programs: "reboot shutdown halt poweroff", reason: "stops the machine" },
  { programs: "systemctl", when: argument(/^(reboot|poweroff|halt|kexec)$/), reason: "stops the machine" },
  { programs: "userdel", reason: "removes an account" },
  { programs: "git", when: after("reset", option("", "hard")), reason: "reset --hard discards uncommitted changes" },
  {
    programs: "git",
    when: after("clean", (args) => option("f", "force")(args) && !option("n", "dry-run")(args)),
    reason: "clean deletes untracked files",
  },
  {
    programs: "git",
    when: either(
      after("checkout", either(option("f", "force"), argument(/^(--|\.)$/))),
      after("switch", option("f", "force", "discard-changes")),
      after("restore", (args) => !option("S", "staged")(args) || option("W", "worktree")(args)),
      after("rm", option("f", "force")),
    ),
    reason: "discards uncommitted changes with these arguments",
  },
  {
    programs: "git",
    when: after("push", either(option("fd", "force-with-lease", "delete", "mirror", "prune"), argument(/^[+:]/))),
    reason: "push can overwrite or delete the remote's history with these arguments",
  },
  { programs: "git", when: after("branch", option("DMf", "force")), reason: "branch can drop unmerged commits" },
  { programs: "git", when: after("stash", argument(/^(drop|clear)$/)), reason: "stash discards stashed changes" },
  {
    programs: "git",
    when: either(after("filter-branch"), after("reflog", argument(/^(expire|delete)$/))),
    reason: "rewrites or forgets history",
  },
  { programs: "docker podman", when: argument(/^(prune|rm|rmi)$/), reason: "removes containers, images or volumes" },
  { programs: "kubectl", when: after("delete"), reason: "delete removes resources from the cluster" },
  { programs: "terraform", when: argument(/^-?destroy$/), reason: "destroy removes infrastructure" },
];

/** The warning for a redirection that writes to this path, if it is a disk. */
export function diskWarning(path: string): string | undefined {
  const disk = /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d)/.test(path);
  return disk ? `> writes straight to the disk ${path}.` : undefined;
}
