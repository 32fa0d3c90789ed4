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

/** Made on first use, as a runtime whose `fetch` has no streams may have no decoder either. */
let strictDecoder: InstanceType<typeof TextDecoder> | undefined;

/** A byte order mark is dropped only at the start of a reply. */
function decode(chunks: readonly Uint8Array[], isStart = true): Decoded {
  const bytes = concatenate(chunks);
  strictDecoder ??= new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    const text = strictDecoder.decode(bytes);
    return { text: isStart && text.startsWith("\ufeff") ? text.slice(1) : text, isExact: true };
  } catch {
    return { text: new TextDecoder().decode(bytes), isExact: false };
  }
}

export { decode };
export type { Decoded };
