import type { Settings } from "../settings.ts";

/** All that an agent is given for one attempt. Of the task, that is the prompt and the folder. */
export interface Assignment {
  prompt: string;
  folder: string;
  /** The agent's home folder, for its own files. */
  home: string;
  /** An empty folder, which becomes its /tmp. */
  temporary: string;
  /** The model as the user named it; without `server`, the path of a GGUF file. */
  model: string | undefined;
  /** The meter's socket, and the path of the server's URL. */
  server?: { socket: string; path: string };
  settings: Settings;
  /** Aborted at the limit of time or steps. */
  signal: AbortSignal;
}

/** What an agent showed its user. Times are those of `performance.now()`. */
export interface Shown {
  answer?: string;
  notices: { level: "info" | "warning" | "error"; message: string }[];
  /** Its own JSON events, but for single tokens. */
  events: unknown[];
  firstTokenAt?: number;
  /** When it first began to run a command or write a file. */
  firstActionAt?: number;
}

export interface Outcome extends Shown {
  /** Missing if it was stopped. */
  exitCode?: number;
  stderr: string;
}

export interface Agent {
  name: string;
  /** Changes whenever its behaviour may have, so that results of two versions are never mixed. */
  version: string;
  /** Once it settles, nothing that it started is running. It rejects only if it could not be run. */
  attempt: (assignment: Assignment) => Promise<Outcome>;
}
