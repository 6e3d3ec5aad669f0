import { NETWORK_FLAGS, runServer, SHARED_FLAGS } from "@gaia/bash-agent/command-line";
import manifest from "../package.json" with { type: "json" };

void runServer({
  manifest,
  flags: { ...SHARED_FLAGS, ...NETWORK_FLAGS },
  remarks: `On Linux your own programs may call it. Other callers need the key in
~/.gaia/server.key as a bearer token. With GAIA_API_KEY set, all callers need
that one, and --host may go beyond loopback. The settings files and the other
variables are those of gaia-bash.`,
  serve: async (flags) => (await import("./serve.ts")).serve(flags),
});
