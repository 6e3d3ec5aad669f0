import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type LlamaConfig, llamaMetadata, type Vocabulary } from "./llama-metadata.ts";
import { type Tensor, writeGguf } from "./write-gguf.ts";

interface StoredTensor {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

interface Tokenizer {
  added_tokens: { content: string; special: boolean }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

/** The files of a Hugging Face repository that a conversion reads. */
export const SOURCE_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

const GGUF_NAMES: Readonly<Record<string, string>> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  post_attention_layernorm: "ffn_norm",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

/** Converts a SmolLM checkpoint (Llama architecture, BF16) to a Q8_0 GGUF, with its own template unless given one. */
export function convertCheckpoint(folder: string, target: string, name: string, template?: string): void {
  const json = <Content>(file: string): Content => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const config = json<LlamaConfig>("config.json");
  const chatTemplate = template ?? json<{ chat_template: string }>("tokenizer_config.json").chat_template;
  const metadata = llamaMetadata(name, config, vocabularyOf(json("tokenizer.json")), chatTemplate);
  writeGguf(target, metadata, tensorsOf(readFileSync(join(folder, "model.safetensors")), config));
}

function vocabularyOf({ model, added_tokens }: Tokenizer): Vocabulary {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const control = new Set(added_tokens.filter(({ special }) => special).map(({ content }) => content));
  return { tokens, merges: model.merges, control };
}

function tensorsOf(safetensors: Buffer, config: LlamaConfig): Tensor[] {
  const dataStart = 8 + Number(safetensors.readBigUInt64LE());
  const { __metadata__: _, ...stored }: Record<string, StoredTensor> = JSON.parse(
    safetensors.toString("utf8", 8, dataStart),
  );
  const headSize = config.hidden_size / config.num_attention_heads;
  return Object.entries(stored).map(([source, { dtype, shape, data_offsets }]) => {
    const kind = GGUF_NAMES[source.split(".").at(-2) ?? ""];
    if (kind === undefined || dtype !== "BF16") throw new Error(`Cannot convert ${source} (${dtype}).`);
    const layer = /\.layers\.(\d+)\./.exec(source)?.[1];
    const bytes = safetensors.subarray(dataStart + data_offsets[0], dataStart + data_offsets[1]);
    const rotary = kind === "attn_q" || kind === "attn_k";
    return {
      name: layer === undefined ? `${kind}.weight` : `blk.${layer}.${kind}.weight`,
      shape,
      type: shape.length === 1 ? "F32" : "Q8_0",
      values: () => (rotary ? interleaveHalves(widen(bytes), headSize, config.hidden_size) : widen(bytes)),
    };
  });
}

/** A BF16 number is the upper half of an F32. */
function widen(bytes: Buffer): Float32Array {
  const bits = new Uint32Array(bytes.length / 2);
  for (let i = 0; i < bits.length; i++) bits[i] = bytes.readUInt16LE(2 * i) << 16;
  return new Float32Array(bits.buffer);
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows. */
function interleaveHalves(weights: Float32Array, headSize: number, width: number): Float32Array {
  const permuted = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / width; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    permuted.set(weights.subarray(source * width, (source + 1) * width), row * width);
  }
  return permuted;
}
