// What an app needs to read its command line. Nothing here loads zod or the core library, so `--help` stays quick.
export { SETTING_FLAGS, settingList } from "../settings/table.ts";
export { changeFolder, describeFlags, type Flag, type FlagValues, parseFlags, UsageError } from "./parse-flags.ts";
export { runServer } from "./run-server.ts";
export { APP_FLAGS, NETWORK_FLAGS, pickFlags, SHARED_FLAGS } from "./shared-flags.ts";
