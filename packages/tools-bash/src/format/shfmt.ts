import type { FormatOptions } from "@wasm-fmt/shfmt";
import { shfmtBinary } from "./shfmt-binary.ts";

/** The part of the WebAssembly API that is used here. Node has it, and its types do not. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
  RuntimeError: new () => Error;
};

interface Exports {
  memory: { buffer: ArrayBuffer };
  _initialize(): void;
  alloc(size: number): number;
  set_options(): void;
  set_path(): void;
  format(): number;
  output_ptr(): number;
  output_len(): number;
}

const UNCHANGED = 0;
const CHANGED = 1;

export interface Style extends FormatOptions {
  variant: "bash" | "mksh" | "bats";
}

/**
 * Runs shfmt in a new instance each time. The package's own API shares one, which a crash on one script would break.
 */
export class Shfmt {
  readonly #module = new WebAssembly.Module(shfmtBinary());

  /** Throws, with the cause, if the script cannot be formatted. */
  format(text: string, { variant, ...options }: Style): string {
    const { exports: wasm } = new WebAssembly.Instance(this.#module);
    const passString = (value: string): void => {
      const bytes = Buffer.from(value);
      const at = wasm.alloc(bytes.length);
      new Uint8Array(wasm.memory.buffer).set(bytes, at);
    };
    try {
      wasm._initialize();
      passString(JSON.stringify(options));
      wasm.set_options();
      passString(`script.${variant}`);
      wasm.set_path();
      passString(text);
      const status = wasm.format();
      if (status === UNCHANGED) return text;
      const output = Buffer.from(wasm.memory.buffer, wasm.output_ptr(), wasm.output_len()).toString();
      if (status === CHANGED) return output;
      throw new Error(output.replace(/^script\.\w+:(\d+):\d+: /, "shfmt cannot parse line $1: "));
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
      throw new Error("shfmt crashed on it, as it does on commands that are nested or chained hundreds deep");
    }
  }
}
