import { main } from "./main.ts";

// Exit is explicit, so that nothing left open (a terminal, an engine's threads) can hold the process.
void main(process.argv.slice(2)).then(async (code) => {
  const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write("", resolve));
  await Promise.all([process.stdout, process.stderr].filter((stream) => stream.writableLength > 0).map(flushed));
  process.exit(code);
});
