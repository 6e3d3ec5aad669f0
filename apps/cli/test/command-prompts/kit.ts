import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Machine, needsPrograms, quoted, tempFolder } from "@gaia/test-kit";

export const PASSWORD = "corr3ct horse";
/** SHA-512 crypt of that password. */
const HASH = "$6$gaiatest$JQqu1c0SmGs7sSWMwiCCEpoyPV9sB6PfB9lna2qpss3z7Plft/2IdcFWuzDR6GC6NcttAPlRnIw6QnO.Y4YJL/";
const ID = 54321;

/**
 * Gives a script that runs its arguments as `tester`, who may use real sudo with a password. The account exists only
 * in a private mount namespace, where files of the test's lie over those of /etc. The `folders` become that user's.
 */
export function sudoUser(context, folders: string[]): string {
  needsPrograms(context, "sudo", "unshare", "setpriv");
  if (spawnSync("unshare", ["--mount", "true"]).status !== 0) context.skip("a private mount namespace needs root");
  const etc = tempFolder({
    passwd: `root:x:0:0::/root:/bin/bash\ntester:x:${ID}:${ID}::/nonexistent:/bin/bash\n`,
    group: `root:x:0:\ntester:x:${ID}:\n`,
    shadow: `root:*:20000::::::\ntester:${HASH}:20000::::::\n`,
    sudoers: "Defaults use_pty, !lecture, !syslog, !fqdn\ntester ALL=(ALL) ALL\n",
    "pam.d/sudo": "auth required pam_unix.so nodelay\naccount required pam_permit.so\nsession required pam_permit.so\n",
  });
  chmodSync(join(etc, "sudoers"), 0o440);
  // The right to read everything is for a checkout in root's home.
  const user = `--reuid ${ID} --regid ${ID} --clear-groups --inh-caps +dac_read_search --ambient-caps +dac_read_search`;
  const lines = [
    "#!/bin/sh -e",
    '[ "$1" = --inside ] || exec unshare --mount --propagation private "$0" --inside "$@"',
    "shift",
    `for name in passwd group shadow sudoers pam.d; do mount -n --bind ${quoted(etc)}/$name /etc/$name; done`,
    "mount -n -t tmpfs -o mode=755 tmpfs /run",
    "[ ! -d /var/lib/sudo ] || mount -n -t tmpfs -o mode=755 tmpfs /var/lib/sudo",
    `chown -R ${ID}:${ID} ${quoted(...folders)}`,
    `exec setpriv ${user} "$@"`,
  ];
  writeFileSync(join(etc, "as-tester"), `${lines.join("\n")}\n`, { mode: 0o755 });
  return join(etc, "as-tester");
}

/** A script for `openScreen` that runs the CLI as that user. */
export function asSudoUser(context, { root, home, env }: Machine): string {
  return `exec ${quoted(sudoUser(context, [root, home, env.TMPDIR]))} "$@"`;
}

/** Makes each login to a test's ssh target that user. */
export function loginAsSudoUser(context, { sshd, folder }): void {
  const keys = join(dirname(sshd.config), "user.pub");
  const script = sudoUser(context, [folder, sshd.home]);
  writeFileSync(keys, `command="exec ${quoted(script)} $SSH_ORIGINAL_COMMAND" ${readFileSync(keys, "utf8")}`);
}

/** Everywhere that a text has got to: the requests to the model, and the files of the home, project and TMPDIR. */
export function placesWith(text: string, host: Machine): string[] {
  const files = host.sh(`grep -rlF -D skip -e ${quoted(text, host.home, host.root, host.env.TMPDIR)} || [ $? = 1 ]`);
  return [
    ...(JSON.stringify(host.lemonade.chats).includes(text) ? ["the model"] : []),
    ...files.split("\n").filter(Boolean),
  ];
}

/** The result of the last call, as the model read it. */
export function lastResult({ lemonade }: Machine): string {
  return lemonade.chats.flatMap(({ messages }) => messages).findLast(({ role }) => role === "tool")?.content;
}
