import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SSHD = "/usr/sbin/sshd";

/** A real machine for tests, which the product reaches by `name` when `bin` heads the PATH. */
export interface TestMachine {
  name: string;
  /** Holds the transport, set up to know this machine and no other. */
  bin: string;
  stop(): Promise<void>;
}

export interface TestSshd extends TestMachine {
  /** The login's home folder, which starts empty. */
  home: string;
  /** The client's configuration, to which a test may add. */
  config: string;
  port: number;
}

/** OpenSSH's server on a loopback port, with keys and settings of its own. It shares this machine's files. */
export async function startSshd(): Promise<TestSshd> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gaia-sshd-")));
  const at = (name: string): string => join(folder, name);
  for (const name of ["bin", "home"]) mkdirSync(at(name));
  for (const key of ["host", "user"]) execFileSync("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", at(key)]);
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const port = await freePort();
  const lines = (name: string, ...text: string[]): void =>
    writeFileSync(at(name), `${text.join("\n")}\n`, { mode: 0o700 });
  lines(
    "sshd_config",
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey "${at("host")}"`,
    `AuthorizedKeysFile "${at("user.pub")}"`,
    `SetEnv "HOME=${at("home")}"`,
    ...["PidFile none", "StrictModes no", "UsePAM no", "PasswordAuthentication no", "MaxStartups 100"],
  );
  lines("known_hosts", `test-host ${readFileSync(at("host.pub"), "utf8")}`);
  lines(
    "config",
    "Host *",
    "HostName 127.0.0.1",
    `Port ${port}`,
    "HostKeyAlias test-host",
    `IdentityFile "${at("user")}"`,
    `UserKnownHostsFile "${at("known_hosts")}"`,
    ...["IdentityAgent none", "KexAlgorithms curve25519-sha256"],
  );
  // ssh finds its configuration through the password file, whatever HOME says.
  const ssh = execFileSync("sh", ["-c", "command -v ssh"], { encoding: "utf8" }).trim();
  lines("bin/ssh", "#!/bin/sh", `exec '${ssh}' -F '${at("config")}' "$@"`);

  const server = spawn(SSHD, ["-D", "-e", "-f", at("sshd_config")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  let log = "";
  await new Promise<void>((resolve, reject) => {
    server.stderr.on("data", (chunk: Buffer) => {
      log = (log + chunk).slice(-2000);
      if (log.includes("Server listening")) resolve();
    });
    exited.then(() => reject(new Error(`sshd did not start: ${log}`)), reject);
  });
  const stop = async (): Promise<void> => {
    server.kill();
    await exited;
    server.stderr.destroy();
    rmSync(folder, { recursive: true, force: true });
  };
  return { name: "test-host", bin: at("bin"), home: at("home"), config: at("config"), port, stop };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
