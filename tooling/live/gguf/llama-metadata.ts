import type { Field } from "./write-gguf.ts";

/** The parts of a Hugging Face `config.json` that describe a Llama model. */
export interface LlamaConfig {
  hidden_size: number;
  intermediate_size: number;
  max_position_embeddings: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  num_hidden_layers: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

/** A byte-level BPE vocabulary. */
export interface Vocabulary {
  tokens: string[];
  merges: string[];
  control: ReadonlySet<string>;
  /** Tokens that plain text also turns into, as Qwen's `<tool_call>` does. */
  userDefined?: ReadonlySet<string>;
}

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 };

/** The metadata by which llama.cpp runs a Llama model with SmolLM's kind of tokenizer. */
export function llamaMetadata(
  name: string,
  config: LlamaConfig,
  { tokens, merges, control, userDefined }: Vocabulary,
  template: string,
): Record<string, Field> {
  const typeOf = (token: string): number =>
    TOKEN_TYPE[control.has(token) ? "control" : userDefined?.has(token) ? "userDefined" : "normal"];
  return {
    "general.architecture": "llama",
    "general.name": name,
    "llama.context_length": config.max_position_embeddings,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.block_count": config.num_hidden_layers,
    "llama.vocab_size": tokens.length,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads,
    "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "llama.rope.dimension_count": config.hidden_size / config.num_attention_heads,
    "llama.rope.freq_base": { float: config.rope_theta },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": { strings: tokens },
    "tokenizer.ggml.token_type": { integers: tokens.map(typeOf) },
    "tokenizer.ggml.merges": { strings: merges },
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": template,
  };
}
