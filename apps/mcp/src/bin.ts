import { pickFlags, runServer, SETTING_FLAGS } from "@gaia/bash-agent/command-line";
import manifest from "../package.json" with { type: "json" };

void runServer({
  manifest,
  flags: pickFlags(SETTING_FLAGS, [
    "base-url",
    "model",
    "deny",
    "read-only",
    "sandbox",
    "sandbox-network",
    "ssh",
    "container",
    "pod",
  ]),
  remarks: `It speaks on stdin and stdout. A model is used only with --base-url, to word the
commits that come without a message. The settings files are those of gaia-bash.`,
  serve: async (flags) => (await import("./serve.ts")).serve(flags),
});
