import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { needsPrograms, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

/** Runs the writer in `folder` under a wrapper that limits it. */
function writeUnder(wrapper: string[], folder: string) {
  const writer = fileURLToPath(new URL("overfill.ts", import.meta.url));
  const [program, ...args] = [
    ...wrapper,
    process.execPath,
    "--conditions=@gaia/source",
    "--import=tsx",
    writer,
    folder,
  ];
  const env = { ...process.env, TSX_DISABLE_CACHE: "1" };
  return JSON.parse(execFileSync(program, args, { env, cwd: import.meta.dirname, encoding: "utf8" }));
}

describe("a write that runs out of room", () => {
  const intact = (cause) => ({
    errors: [
      `Cannot write plain: ${cause}. The file is unchanged.`,
      `Cannot write linked: ${cause}. The file is unchanged.`,
      `Cannot write new: ${cause}. No file was created.`,
    ],
    files: { plain: "old plain", linked: "old linked", twin: "old linked" },
  });

  it("leaves the old content and no debris on a full disk", (context) => {
    needsPrograms(context, "bwrap");
    const folder = tempFolder();
    const smallDisk = ["bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", folder];
    expect(writeUnder(smallDisk, folder)).toEqual(intact("the disk is full"));
  });

  it("does the same at the file size limit", () => {
    const limited = ["sh", "-c", 'ulimit -f 64; exec "$@"', "sh"];
    expect(writeUnder(limited, tempFolder())).toEqual(intact("the file would pass the size limit"));
  });
});
