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
}

/** Settings that are meant for a login, and would break a session that carries data. scp turns off the same. */
const SSH_OPTIONS = ["RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no", "ForwardX11=no"];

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
  return {
    id: `container:${name}`,
    label: `${name} (container)`,
    folder,
    transports: () => ["docker", "podman"].map((engine) => [engine, "exec", "-i", name]),
  };
}

/** `[namespace/]name[:folder]`: the default container of a pod, in kubectl's current context. */
export function podTarget(text: string): Target {
  const [, namespace, name = "", folder] = match(
    text,
    /^(?:([a-z\d][a-z\d-]*)\/)?([a-z\d][a-z\d.-]*)(?::(.*))?$/s,
    "a pod. Write [namespace/]name[:folder]",
  );
  const whole = namespace ? `${namespace}/${name}` : name;
  return {
    id: `pod:${whole}`,
    label: `${whole} (pod)`,
    folder,
    transports: () => [["kubectl", "exec", "-i", ...(namespace ? ["--namespace", namespace] : []), name, "--"]],
  };
}

function match(text: string, pattern: RegExp, expected: string): (string | undefined)[] {
  const found = pattern.exec(text);
  if (!found) throw new RemoteError("bad-target", `${JSON.stringify(text)} does not name ${expected}.`);
  return found;
}
