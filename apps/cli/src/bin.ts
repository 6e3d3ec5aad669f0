import { main } from "./main.ts";

// Exit is explicit, so that nothing left open (a terminal, an engine's threads) can hold the process.
void main(process.argv.slice(2)).then((code) => process.exit(code));
