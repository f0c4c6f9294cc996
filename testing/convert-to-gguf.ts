// Writes a SmolLM2 checkpoint (Llama layout, bfloat16 safetensors) as GGUF, for tests only.
// llama.cpp's own converter needs Python and torch; this one needs nothing installed.
import { closeSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const CHECKPOINT_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

const ALIGNMENT = 32;
const TENSOR_TYPE = { f32: 0, bf16: 30 };
const TOKEN_TYPE = { normal: 1, control: 3 };
const TENSOR_NAMES = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const str = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

// A metadata value is its type's number, then its bytes.
const uint = (value) => [u32(4), u32(value)];
const float = (value) => [u32(6), bytesOf(Float32Array.of(value))];
const bool = (value) => [u32(7), Buffer.of(Number(value))];
const text = (value) => [u32(8), str(value)];
const ints = (values) => [u32(9), u32(5), u64(values.length), bytesOf(Int32Array.from(values))];
const texts = (values) => [u32(9), u32(8), u64(values.length), Buffer.concat(values.map(str))];

export function convertToGguf(checkpoint, name, output) {
  const [config, tokenizer, tokenizerConfig] = CHECKPOINT_FILES.slice(0, 3).map((file) =>
    JSON.parse(readFileSync(join(checkpoint, file), 'utf8')),
  );
  const entries = Object.entries(metadata(name, config, tokenizer, tokenizerConfig));
  const source = openSync(join(checkpoint, 'model.safetensors'), 'r');
  const tensors = listTensors(source, config);

  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(str(key), ...value);
  let offset = 0;
  for (const { name, shape, type, size } of tensors) {
    parts.push(str(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset));
    offset += size + padding(size).length;
  }

  const target = openSync(output, 'w');
  const write = (bytes) => {
    writeFileSync(target, bytes);
    writeFileSync(target, padding(bytes.length));
  };
  write(Buffer.concat(parts));
  for (const tensor of tensors) write(tensor.bytes());
  closeSync(target);
  closeSync(source);
}

function metadata(name, config, { model, added_tokens }, { chat_template }) {
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const special = new Set(added_tokens.map(({ id }) => id));
  return {
    'general.architecture': text('llama'),
    'general.name': text(name),
    'llama.context_length': uint(config.max_position_embeddings),
    'llama.embedding_length': uint(config.hidden_size),
    'llama.feed_forward_length': uint(config.intermediate_size),
    'llama.block_count': uint(config.num_hidden_layers),
    'llama.attention.head_count': uint(config.num_attention_heads),
    'llama.attention.head_count_kv': uint(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': float(config.rms_norm_eps),
    'llama.rope.freq_base': float(config.rope_theta),
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text('smollm'),
    'tokenizer.ggml.tokens': texts(tokens),
    'tokenizer.ggml.token_type': ints(
      tokens.map((_, id) => TOKEN_TYPE[special.has(id) ? 'control' : 'normal']),
    ),
    'tokenizer.ggml.merges': texts(model.merges.map((merge) => [merge].flat().join(' '))),
    'tokenizer.ggml.bos_token_id': uint(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': uint(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': bool(false),
    'tokenizer.chat_template': text(chat_template),
  };
}

function listTensors(source, config) {
  const read = (start, length) => {
    const bytes = Buffer.alloc(length);
    if (readSync(source, bytes, 0, length, start) < length) throw new Error('The checkpoint is cut short.');
    return bytes;
  };
  const headerLength = Number(read(0, 8).readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(read(8, headerLength).toString());
  const rotaryHeads = { q_proj: config.num_attention_heads, k_proj: config.num_key_value_heads };

  return Object.entries(header).map(([key, { dtype, shape, data_offsets: range }]) => {
    const [, layer, kind] = key.match(/^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/) ?? [];
    if (dtype !== 'BF16' || !TENSOR_NAMES[kind]) throw new Error(`Cannot convert ${key} (${dtype}).`);
    const name = `${layer ? `blk.${layer}.` : ''}${TENSOR_NAMES[kind]}.weight`;
    const size = range[1] - range[0];
    const raw = () => read(8 + headerLength + range[0], size);
    if (shape.length === 1)
      return { name, shape, type: TENSOR_TYPE.f32, size: size * 2, bytes: () => widen(raw()) };
    const bytes = rotaryHeads[kind] ? () => interleave(raw(), shape[0], rotaryHeads[kind]) : raw;
    return { name, shape, type: TENSOR_TYPE.bf16, size, bytes };
  });
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes) {
  return bytesOf(Uint32Array.from(new Uint16Array(bytes.buffer), (half) => half << 16));
}

/** Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbouring rows. */
function interleave(bytes, rows, heads) {
  const rowBytes = bytes.length / rows;
  const headRows = rows / heads;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % headRows;
      const from = row - within + (within >> 1) + (within % 2) * (headRows / 2);
      return bytes.subarray(from * rowBytes, (from + 1) * rowBytes);
    }),
  );
}
