import { decoderFor } from "@gaia/core";
import { formatOf, markOf } from "./text-file.ts";

/** A file's chunks without its mark, and with UTF-16 turned into UTF-8, so that lines can be found by their bytes. */
export async function* asUtf8(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined;
  for await (const { buffer, byteOffset, length } of chunks) {
    let chunk: Buffer = Buffer.from(buffer, byteOffset, length);
    if (!convert) {
      const [format, decoder] = [formatOf(chunk), decoderFor(chunk)];
      const narrow = format.encoding === "UTF-8";
      convert = narrow ? (same) => same : (wide) => Buffer.from(decoder.decode(wide, { stream: true }));
      if (narrow) chunk = chunk.subarray(markOf(format).length);
    }
    chunk = convert(chunk);
    if (chunk.length > 0) yield chunk;
  }
}

/** A decoder for pieces of what `asUtf8` gives. */
export function utf8Decoder(): ReturnType<typeof decoderFor> {
  const decoder = decoderFor(new Uint8Array());
  // Past its first character it no longer drops U+FEFF, which within a file is text.
  decoder.decode(Buffer.from(" "), { stream: true });
  return decoder;
}
