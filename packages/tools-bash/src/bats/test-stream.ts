import { decodeText, OutputCapture } from "@gaia/core";

const MAX_OUTPUT_BYTES = 4096;
const MAX_LINE_BYTES = 4096;

export interface TestResult {
  name: string;
  status: "passed" | "failed" | "skipped";
  /** What a failed test printed, or why one was skipped. */
  output: string;
}

/** Reads BATS's extended TAP as it arrives, so that a flood from one test costs neither memory nor other results. */
export class TestStream {
  /** How many tests the file holds, once BATS has said. */
  planned: number | undefined;
  /** The test that has begun and not ended. */
  running: { number: string; name: string } | undefined;
  readonly #tests: (Omit<TestResult, "output"> & { output: OutputCapture })[] = [];
  #partial: Buffer = Buffer.alloc(0);

  push(chunk: Uint8Array): void {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(10, start);
      const end = newline < 0 ? chunk.length : newline;
      const kept = chunk.subarray(start, Math.min(end, start + MAX_LINE_BYTES - this.#partial.length));
      this.#partial = Buffer.concat([this.#partial, kept]);
      if (newline < 0) return;
      this.#read(decodeText(this.#partial));
      this.#partial = Buffer.alloc(0);
      start = end + 1;
    }
  }

  results(): TestResult[] {
    return this.#tests.map((test) => ({ ...test, output: test.output.text().trimEnd() }));
  }

  #read(line: string): void {
    const [, word, number = "", rest = ""] = /^(begin|ok|not ok) (\d+) ?(.*)$/s.exec(line) ?? [];
    const last = this.#tests.at(-1);
    if (word === "begin") this.running = { number, name: rest };
    else if (word === "not ok") this.#end(rest, "failed");
    else if (word === "ok" && number === this.running?.number) {
      // Only what follows the name counts: a name may itself hold "# skip".
      const { name } = this.running;
      const skip = /(?:^| )# skip ?(.*)$/.exec(rest.startsWith(name) ? rest.slice(name.length) : rest);
      this.#end(name, skip ? "skipped" : "passed", skip?.[1]);
    } else if (this.planned === undefined && /^1\.\.\d+$/.test(line)) this.planned = Number(line.slice(3));
    else if (last?.status === "failed" && !this.running && !line.startsWith("# bats warning: Executed")) {
      last.output.push(Buffer.from(`${line.replace(/^# ?/, "")}\n`));
    }
  }

  #end(name: string, status: TestResult["status"], reason = ""): void {
    const output = new OutputCapture(MAX_OUTPUT_BYTES);
    output.push(Buffer.from(reason));
    this.#tests.push({ name, status, output });
    this.running = undefined;
  }
}
