import type { Environment } from "@gaia/core";
import { RemoteError } from "./remote-error.ts";

/** A machine, and the command that reaches it. */
export interface Target {
  /** Keys rules, sessions and checkpoints: `ssh:prod`. */
  id: string;
  /** For people: `prod (ssh)`. */
  label: string;
  /** Where work starts. A relative path counts from where the transport lands, and `~` is the home folder there. */
  folder?: string;
  /**
   * Commands that run the words put after them on the target, with stdin and stdout joined to it and no terminal. The
   * first that is installed and connects is used. Only with `prompt` may one ask at the terminal.
   */
  transports(options: { prompt: boolean }): string[][];
  /** The transport asks for passwords at the terminal, and so has to share ours. */
  usesTerminal?: boolean;
  /**
   * Binds a name to the cluster or engine that is current now. The same name in another context is then a different
   * target, and a reconnection stays with the first even if the user has switched.
   */
  pin?(settings: LocalSettings): Promise<Target>;
}

/** The way to this machine's settings for docker and kubectl. */
export interface LocalSettings {
  env: Environment;
  /** What a program here prints. Empty if it fails, or is not installed. */
  output(argv: readonly string[]): Promise<string>;
}

/** Settings that are meant for a login, and would break a session that carries data. scp turns off the same. */
const SSH_OPTIONS = ["RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no", "ForwardX11=no"];

const CURRENT_CONTEXT = 'jsonpath={.current-context}{"\\n"}{.contexts[0].context.namespace}';

/** `[user@]host[:folder]`, as scp takes it. An IPv6 address goes in brackets. */
export function sshTarget(text: string): Target {
  const [, user = "", host = "", folder] = match(
    text,
    /^(\w[\w.@\\-]*@)?(\w[\w.+-]*|\[[\w:.%-]+\])(?::(.*))?$/s,
    "an ssh target. Write [user@]host[:folder], and put a port or a key in ~/.ssh/config",
  );
  const destination = user + host.replace(/^\[|\]$/g, "");
  return {
    id: `ssh:${user}${host}`,
    label: `${user}${host} (ssh)`,
    folder,
    usesTerminal: true,
    transports: ({ prompt }) => {
      const options = [...SSH_OPTIONS, ...(prompt ? [] : ["BatchMode=yes"])].flatMap((option) => ["-o", option]);
      return [["ssh", "-T", ...options, "--", destination]];
    },
  };
}

/** `name[:folder]`: a running container of docker's, or else of podman's. */
export function containerTarget(text: string): Target {
  const [, name = "", folder] = match(text, /^(\w[\w.-]*)(?::(.*))?$/s, "a container. Write name[:folder]");
  const at = (place: string, dockerOptions: string[]): Target => ({
    id: `container:${name}${place && ` in ${place}`}`,
    label: `${name} (container${place && ` in ${place}`})`,
    folder,
    transports: () => [["docker", ...dockerOptions], ["podman"]].map((engine) => [...engine, "exec", "-i", name]),
  });
  const pin: Target["pin"] = async ({ env, output }) => {
    const context = env.DOCKER_HOST ? "" : await output(["docker", "context", "show"]);
    const engines = [env.DOCKER_HOST, context !== "default" && context, env.CONTAINER_CONNECTION || env.CONTAINER_HOST];
    return at(engines.filter(Boolean).join(", "), context ? ["--context", context] : []);
  };
  return { ...at("", []), pin };
}

/** `[namespace/]name[:folder]`: the default container of a pod, in kubectl's current context. */
export function podTarget(text: string): Target {
  const [, namespace, name = "", folder] = match(
    text,
    /^(?:([a-z\d][a-z\d-]*)\/)?([a-z\d][a-z\d.-]*)(?::(.*))?$/s,
    "a pod. Write [namespace/]name[:folder]",
  );
  const at = (context: string, space: string | undefined): Target => {
    const whole = space ? `${space}/${name}` : name;
    const options = [...(context ? ["--context", context] : []), ...(space ? ["--namespace", space] : [])];
    return {
      id: `pod:${whole}${context && ` in ${context}`}`,
      label: `${whole} (pod${context && ` in ${context}`})`,
      folder,
      transports: () => [["kubectl", "exec", "-i", ...options, name, "--"]],
    };
  };
  const pin: Target["pin"] = async ({ output }) => {
    const current = await output(["kubectl", "config", "view", "--minify", "--output", CURRENT_CONTEXT]);
    const [context = "", usual] = current.split("\n");
    // Inside a cluster there is no context, and kubectl knows its own namespace.
    return at(context, namespace ?? (context ? usual || "default" : undefined));
  };
  return { ...at("", namespace), pin };
}

function match(text: string, pattern: RegExp, expected: string): (string | undefined)[] {
  const found = pattern.exec(text);
  if (!found) throw new RemoteError("bad-target", `${JSON.stringify(text)} does not name ${expected}.`);
  return found;
}
