import { writeFileSync } from "node:fs";

/** A metadata value. A plain number is stored as an unsigned 32-bit integer. */
export type Field = string | number | boolean | { float: number } | { strings: string[] } | { integers: number[] };

export interface Tensor {
  name: string;
  /** Outermost dimension first, as PyTorch has it. */
  shape: number[];
  values: Float32Array;
}

const VERSION = 3;
const ALIGNMENT = 32;
const FIELD_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const FLOAT32_TENSOR = 0;

export function writeGguf(path: string, metadata: Record<string, Field>, tensors: Tensor[]): void {
  const fields = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(fields.length)];
  for (const [key, value] of fields) header.push(string(key), field(value));

  const blocks: Buffer[] = [];
  let offset = 0;
  for (const { name, shape, values } of tensors) {
    const dimensions = shape.toReversed().map(uint64);
    header.push(string(name), uint32(shape.length), ...dimensions, uint32(FLOAT32_TENSOR), uint64(offset));
    const block = aligned(Buffer.from(values.buffer));
    blocks.push(block);
    offset += block.length;
  }
  writeFileSync(path, Buffer.concat([aligned(Buffer.concat(header)), ...blocks]));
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
