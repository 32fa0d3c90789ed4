/** Decoded bytes. Unless it is exact, some were not UTF-8, and U+FFFD stands in their place. */
interface Decoded {
  text: string;
  isExact: boolean;
}

function concatenate(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

function decode(chunks: readonly Uint8Array[], ignoreBOM = false): Decoded {
  const bytes = concatenate(chunks);
  try {
    return {
      text: new TextDecoder("utf-8", { fatal: true, ignoreBOM }).decode(bytes),
      isExact: true,
    };
  } catch {
    return { text: new TextDecoder().decode(bytes), isExact: false };
  }
}

export { decode };
export type { Decoded };
