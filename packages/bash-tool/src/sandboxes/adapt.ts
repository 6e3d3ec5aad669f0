import { type JustBashLike, wrapJustBash } from "./just-bash.ts";
import type { Sandbox } from "./sandbox.ts";
import { type VercelSandboxInstance, vercelHome, wrapVercel } from "./vercel.ts";

/** Any kind of sandbox that `createBashTool` takes. */
export type AnySandbox = Sandbox | VercelSandboxInstance | JustBashLike;

export interface Adapted {
  sandbox: Sandbox;
  isJustBash: boolean;
  /** What a relative destination is relative to, unless the sandbox has a current directory. */
  home: string;
}

export function adaptSandbox(given: AnySandbox): Adapted {
  if (hasMethods(given, "executeCommand")) return { sandbox: given as Sandbox, isJustBash: false, home: "/" };
  if (hasMethods(given, "runCommand", "readFile", "writeFiles") && ("sandboxId" in given || "name" in given)) {
    const vm = given as VercelSandboxInstance;
    return { sandbox: wrapVercel(vm), isJustBash: false, home: vercelHome(vm) };
  }
  if (hasMethods(given, "exec") && "fs" in given) return { sandbox: wrapJustBash(given), isJustBash: true, home: "/" };
  throw new TypeError(
    "`sandbox` must be a Bash from the package just-bash, a Sandbox from the package @vercel/sandbox, an object " +
      "with executeCommand, readFile and writeFiles, or a function that returns one of these.",
  );
}

function hasMethods(value: unknown, ...names: string[]): boolean {
  return names.every((name) => typeof (value as Record<string, unknown> | null)?.[name] === "function");
}
