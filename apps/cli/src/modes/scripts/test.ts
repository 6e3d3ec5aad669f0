import type { Args } from "../../args.ts";

export async function testMode(_args: Args): Promise<number> {
  throw new Error("This mode is not built yet.");
}
