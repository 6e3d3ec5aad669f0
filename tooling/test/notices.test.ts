import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

it("ships the whole licence of shfmt with the CLI, which holds its WebAssembly", () => {
  const notices = readFileSync(new URL("../../apps/cli/dist/THIRD-PARTY-NOTICES.md", import.meta.url), "utf8");
  const section = notices.split(/^## /m).find((each) => each.startsWith("@wasm-fmt/shfmt"));
  expect(section).toMatch(/Daniel Martí.*Redistributions in binary form.*POSSIBILITY OF SUCH DAMAGE/s);
});
