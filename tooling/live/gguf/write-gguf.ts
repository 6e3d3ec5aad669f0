import { renameSync, writeFileSync } from "node:fs";

/** A metadata value. A plain number is stored as an unsigned 32-bit integer. */
export type Field = string | number | boolean | { float: number } | { strings: string[] } | { integers: number[] };

export interface Tensor {
  name: string;
  /** Outermost dimension first, as PyTorch has it. */
  shape: number[];
  type: "F32" | "Q8_0";
  /** Called once, so that only one tensor is unpacked at a time. */
  values: () => Float32Array;
}

const VERSION = 3;
const ALIGNMENT = 32;
const FIELD_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPE = { F32: 0, Q8_0: 8 };
const Q8_WEIGHTS = 32;
const Q8_BYTES = 2 + Q8_WEIGHTS;

/** Writes a GGUF file, which appears whole or not at all. */
export function writeGguf(path: string, metadata: Record<string, Field>, tensors: Tensor[]): void {
  const fields = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(fields.length)];
  for (const [key, value] of fields) header.push(string(key), field(value));

  const blocks: Buffer[] = [];
  let offset = 0;
  for (const { name, shape, type, values } of tensors) {
    const dimensions = shape.toReversed().map(uint64);
    header.push(string(name), uint32(shape.length), ...dimensions, uint32(TENSOR_TYPE[type]), uint64(offset));
    const block = aligned(type === "F32" ? Buffer.from(values().buffer) : quantize(values()));
    blocks.push(block);
    offset += block.length;
  }
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, Buffer.concat([aligned(Buffer.concat(header)), ...blocks]));
  renameSync(draft, path);
}

function field(value: Field): Buffer {
  const typed = (type: number, body: Buffer): Buffer => Buffer.concat([uint32(type), body]);
  const array = (type: number, items: Buffer[]): Buffer =>
    typed(FIELD_TYPE.array, Buffer.concat([uint32(type), uint64(items.length), ...items]));
  if (typeof value === "string") return typed(FIELD_TYPE.string, string(value));
  if (typeof value === "number") return typed(FIELD_TYPE.uint32, uint32(value));
  if (typeof value === "boolean") return typed(FIELD_TYPE.bool, Buffer.of(Number(value)));
  if ("float" in value) return typed(FIELD_TYPE.float32, Buffer.from(Float32Array.of(value.float).buffer));
  if ("strings" in value) return array(FIELD_TYPE.string, value.strings.map(string));
  return array(FIELD_TYPE.int32, value.integers.map(uint32));
}

/** Q8_0: each run of 32 weights becomes a half-precision scale and 32 signed bytes. */
function quantize(values: Float32Array): Buffer {
  const packed = Buffer.alloc((values.length / Q8_WEIGHTS) * Q8_BYTES);
  for (let start = 0, at = 0; start < values.length; start += Q8_WEIGHTS, at += Q8_BYTES) {
    let largest = 0;
    for (let i = 0; i < Q8_WEIGHTS; i++) largest = Math.max(largest, Math.abs(values[start + i] ?? 0));
    if (largest === 0) continue;
    const scale = largest / 127;
    packed.writeUInt16LE(halfBits(scale), at);
    for (let i = 0; i < Q8_WEIGHTS; i++) packed[at + 2 + i] = Math.round((values[start + i] ?? 0) / scale);
  }
  return packed;
}

/** The IEEE half-precision bits of a positive number. A mantissa that rounds up carries into the exponent. */
function halfBits(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  return ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent));
}

function aligned(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
}

function string(text: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}
