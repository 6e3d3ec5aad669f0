import { describeError, type Environment, type InstalledPrograms, type SystemInfo } from "@gaia/core";
import { Connection } from "./connection.ts";
import { UNSUITABLE } from "./helper/main.ts";
import { RemoteError } from "./remote-error.ts";
import { ask, parseStat } from "./requests.ts";
import type { Target } from "./targets.ts";
import { type Exit, Transport } from "./transport.ts";

/** Time enough to type a password, or to touch a key. */
const PROMPT_MS = 180_000;
/** Variables that describe the helper's own start, and not the login. */
const OWN_VARIABLES = new Set(["_", "SHLVL", "PWD", "OLDPWD"]);
const NO_BASH = /bash.*(not found|no such file)|(not found|unknown command).*bash/i;

export interface ConnectOptions {
  target: Target;
  /** This machine's programs, among which the transport is looked for. */
  programs: InstalledPrograms;
  prompt: boolean;
  silenceMs: number;
  signal?: AbortSignal;
  /** The connection that this one replaces. The same transport is used, and what it left behind is cleared away. */
  previous?: Link;
}

/** A working connection, and what it found. */
export interface Link {
  connection: Connection;
  /** Which of the target's transports it goes through. */
  transport: number;
  root: string;
  /** The path of the bash that runs the helper. */
  bash: string;
  env: Environment;
  system: SystemInfo;
  /** The helper's pid and the tick at which it started. */
  helper: string[];
}

/** Starts the helper on a target, or rejects with a `RemoteError`. */
export async function connect(options: ConnectOptions): Promise<Link> {
  const { target, programs, prompt, previous } = options;
  const transports = target.transports({ prompt });
  const failures: string[] = [];
  for (const [index, [name = "", ...args]] of transports.entries()) {
    const program = name.includes("/") ? name : await programs.find(name);
    if (!program || (previous && previous.transport !== index)) continue;
    const terminal = prompt && target.usesTerminal === true;
    const transport = new Transport([program, ...args], { env: programs.env, terminal });
    try {
      const failure = await greeting(transport, terminal ? PROMPT_MS : options.silenceMs, options.signal);
      if (!failure) return { ...(await introduce(transport, options)), transport: index };
      if (NO_BASH.test(failure.said)) throw unsuitable(target, "it has no bash");
      failures.push(transports.length > 1 ? `${name}: ${failure.said}` : failure.said);
    } catch (error) {
      transport.kill();
      throw error;
    }
    transport.kill();
  }
  if (failures.length > 0) {
    throw new RemoteError("unreachable", `Cannot reach ${target.label}, so nothing was run. ${failures.join(" ")}`);
  }
  const names = transports.map(([name]) => name).join(" or ");
  throw new RemoteError(
    "not-installed",
    `Cannot reach ${target.label}: that takes ${names}, which is not on the PATH.`,
  );
}

/** Waits for the remote bash to print its greeting. Returns undefined on success, or how the transport failed. */
function greeting(transport: Transport, limitMs: number, signal?: AbortSignal): Promise<Exit | undefined> {
  const done = new AbortController();
  return new Promise<Exit | undefined>((resolve, reject) => {
    const silent = (): string => `It gave no answer in ${limitMs / 1000} seconds. ${transport.said}`.trim();
    const timer = setTimeout(() => resolve({ code: null, said: silent() }), limitMs);
    done.signal.addEventListener("abort", () => clearTimeout(timer));
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
    void transport.ready.then(() => resolve(undefined));
    void transport.exited.then(({ code, said }) => resolve({ code, said: said || `It exited with status ${code}.` }));
  }).finally(() => done.abort());
}

async function introduce(transport: Transport, options: ConnectOptions): Promise<Omit<Link, "transport">> {
  const { target, previous } = options;
  const connection = new Connection(transport, target.label, options.silenceMs);
  // A reconnection starts in /, so that it works even if the folder has been removed since.
  const folder = previous ? "/" : target.folder || ".";
  const records = await ask(connection, ["hello", folder], folder).catch(async (error: unknown) => {
    if (error instanceof RemoteError) {
      const { code, said } = await transport.exited;
      throw code === UNSUITABLE ? unsuitable(target, said.replace(/^.*gaia-bash: /, "")) : error;
    }
    await connection.close();
    throw unsuitable(target, `cannot enter ${folder}: ${describeError(error)}`);
  });
  const all = (letter: string): string[] => records.filter((each) => each[0] === letter).map((each) => each.slice(1));
  const one = (letter: string): string => all(letter)[0] ?? "";
  const variables = all("v").map((entry) => /^([^=]*)=(.*)$/s.exec(entry)?.slice(1) as [string, string]);
  if (previous) {
    await ask(connection, ["inherit", ...previous.helper, previous.connection.secrets.marker], "/");
  }
  return {
    connection,
    root: one("r"),
    bash: one("b"),
    env: Object.fromEntries(variables.filter(([name]) => !OWN_VARIABLES.has(name))),
    helper: one("p").split(" "),
    system: {
      platform: "linux",
      release: one("k"),
      user: one("u").replace("I have no name!", "") || `uid ${one("i")}`,
      uid: Number(one("i")),
      clockOffsetMs: parseStat(`s${one("s")}`).stat.mtimeMs - Date.now(),
    },
  };
}

function unsuitable({ label }: Target, cause: string): RemoteError {
  return new RemoteError("unsuitable", `Cannot work on ${label}: ${cause}.`);
}
