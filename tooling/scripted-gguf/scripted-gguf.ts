import { TOOL_TEMPLATE } from "./tool-template.ts";
import { type Field, type Tensor, writeGguf } from "./write-gguf.ts";

/** One token of a script: text, raw bytes, or a choice in which each text is a little likelier than the next. */
export type Step = string | Uint8Array | string[];

export interface ScriptOptions {
  template?: string;
  /** Control tokens beside ChatML's. */
  control?: string[];
  /** Start again instead of ending. */
  endless?: boolean;
  /** Mamba in place of Llama: a model that has one running state, and no cache of single tokens. */
  recurrent?: boolean;
  metadata?: Record<string, Field>;
}

const CHATML_TOKENS = ["<|im_start|>", "<|im_end|>"];
/** Tokens that plain text also turns into, as Qwen's `<tool_call>` does. */
const USER_DEFINED = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"];
const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 };
const WIDTH = 64;
const CERTAIN = 40;
const MATRICES = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
const LLAMA_LAYER: Record<string, number[]> = {
  "attn_norm.weight": [WIDTH],
  "ffn_norm.weight": [WIDTH],
  ...Object.fromEntries(MATRICES.map((name) => [`${name}.weight`, [WIDTH, WIDTH]])),
};
const MAMBA_LAYER: Record<string, number[]> = {
  "attn_norm.weight": [WIDTH],
  "ssm_in.weight": [4 * WIDTH, WIDTH],
  "ssm_conv1d.weight": [2 * WIDTH, 4],
  "ssm_conv1d.bias": [2 * WIDTH],
  "ssm_x.weight": [4 + 2 * 16, 2 * WIDTH],
  "ssm_dt.weight": [2 * WIDTH, 4],
  "ssm_dt.bias": [2 * WIDTH],
  ssm_a: [2 * WIDTH, 16],
  ssm_d: [2 * WIDTH],
  "ssm_out.weight": [WIDTH, 2 * WIDTH],
};

/**
 * Writes a tiny model that answers every prompt with the same tokens; a prompt costs one token per byte.
 * Its layers are all zero, so each token alone decides the next, and no step may occur twice.
 */
export function writeScriptedGguf(path: string, script: Step[], options: ScriptOptions = {}): void {
  const control = [...CHATML_TOKENS, ...(options.control ?? [])];
  const steps = script.map((step) => (Array.isArray(step) ? step : [step]).map((text) => spell(Buffer.from(text))));
  if (new Set(steps.flat()).size < steps.flat().length || steps.length >= WIDTH) {
    throw new Error(`A script has fewer than ${WIDTH} steps, all different.`);
  }
  const bytes = Array.from({ length: 256 }, (_, byte) => spell([byte]));
  // llama.cpp wants at least one merge; this one joins two bytes that UTF-8 never has.
  const unused = spell([0xfe, 0xff]);
  const tokens = [...new Set([...control, ...USER_DEFINED, ...bytes, unused, ...steps.flat()])];

  // Dimension n of a token's embedding means "n steps are done", and its output row says after which it is due.
  const embeddings = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  for (const [id, token] of tokens.entries()) {
    embeddings[id * WIDTH + steps.findIndex((step) => step.includes(token)) + 1] = 1;
  }
  for (const [done, step] of [...steps, (options.endless && steps[0]) || ["<|im_end|>"]].entries()) {
    for (const [rank, token] of step.entries()) {
      output[tokens.indexOf(token) * WIDTH + done] = (CERTAIN - rank / 10) / Math.sqrt(WIDTH);
    }
  }

  const typeOf = (token: string): number =>
    TOKEN_TYPE[control.includes(token) ? "control" : USER_DEFINED.includes(token) ? "userDefined" : "normal"];
  const llama: Record<string, Field> = {
    "general.architecture": "llama",
    "general.name": "Scripted",
    "llama.context_length": 16_384,
    "llama.embedding_length": WIDTH,
    "llama.feed_forward_length": WIDTH,
    "llama.block_count": 1,
    "llama.vocab_size": tokens.length,
    "llama.attention.head_count": 1,
    "llama.attention.head_count_kv": 1,
    "llama.attention.layer_norm_rms_epsilon": { float: 1e-6 },
    "llama.rope.dimension_count": WIDTH,
    "llama.rope.freq_base": { float: 10_000 },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": { strings: tokens },
    "tokenizer.ggml.token_type": { integers: tokens.map(typeOf) },
    "tokenizer.ggml.merges": { strings: [[...unused].join(" ")] },
    "tokenizer.ggml.bos_token_id": 0,
    "tokenizer.ggml.eos_token_id": 1,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": options.template ?? TOOL_TEMPLATE,
  };
  const layer = Object.entries(options.recurrent ? MAMBA_LAYER : LLAMA_LAYER);
  writeGguf(path, { ...(options.recurrent ? asMamba(llama) : llama), ...options.metadata }, [
    tensor("token_embd.weight", [tokens.length, WIDTH], embeddings),
    tensor("output.weight", [tokens.length, WIDTH], output),
    tensor("output_norm.weight", [WIDTH], new Float32Array(WIDTH).fill(1)),
    ...layer.map(([name, shape]) => tensor(`blk.0.${name}`, shape, new Float32Array(shape.reduce((a, b) => a * b)))),
  ]);
}

function asMamba(llama: Record<string, Field>): Record<string, Field> {
  return {
    ...Object.fromEntries(Object.entries(llama).map(([key, value]) => [key.replace(/^llama\./, "mamba."), value])),
    "general.architecture": "mamba",
    "mamba.attention.head_count": 0,
    "mamba.attention.head_count_kv": 0,
    "mamba.ssm.conv_kernel": 4,
    "mamba.ssm.inner_size": 2 * WIDTH,
    "mamba.ssm.state_size": 16,
    "mamba.ssm.time_step_rank": 4,
  };
}

function tensor(name: string, shape: number[], values: Float32Array): Tensor {
  return { name, shape, values };
}

/** Byte-level BPE writes a printable Latin-1 byte as itself, and the others, in order, as U+0100 and up. */
function spell(bytes: Iterable<number>): string {
  const letter = (byte: number): number => {
    if (byte <= 0x20) return 0x100 + byte;
    if (byte >= 0x7f && byte <= 0xa0) return 0x121 + byte - 0x7f;
    return byte === 0xad ? 0x143 : byte;
  };
  return String.fromCharCode(...Array.from(bytes, letter));
}
