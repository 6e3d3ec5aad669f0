import { runServer, SHARED_FLAGS } from "@gaia/bash-agent/command-line";
import manifest from "../package.json" with { type: "json" };

void runServer({
  manifest,
  flags: SHARED_FLAGS,
  remarks: `An editor starts it, and speaks to it on stdin and stdout. Each session takes
the settings of its own folder. The settings files and the variables are those
of gaia-bash.`,
  serve: async (flags) => (await import("./serve.ts")).serve(flags),
});
