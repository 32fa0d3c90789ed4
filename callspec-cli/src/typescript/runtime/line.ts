/** The connection of one call, which any of its signals, or too long a silence, cuts. */
class CallLine {
  readonly signal: AbortSignal | null;
  readonly #controller: AbortController | undefined;
  readonly #sources: readonly AbortSignal[];
  readonly #idleTimeout: number | undefined;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  constructor(sources: readonly AbortSignal[], idleTimeout: number | undefined) {
    this.#sources = sources;
    this.#idleTimeout = idleTimeout;
    // Most calls need no controller, and `fetch` is faster without a signal.
    if (sources.length > 1 || idleTimeout !== undefined) {
      this.#controller = new AbortController();
      for (const source of sources) source.addEventListener("abort", this.#follow);
      this.#follow();
    }
    this.signal = this.#controller?.signal ?? sources[0] ?? null;
  }

  readonly #follow = (): void => {
    const aborted = this.#sources.find((source) => source.aborted);
    if (aborted) this.#controller?.abort(aborted.reason);
  };

  /** Waits for something that does not heed the signal by itself, such as a token. */
  unlessAborted<T>(pending: T | Promise<T>): T | Promise<T> {
    const { signal } = this;
    if (signal === null || !(pending instanceof Promise)) return pending;
    return new Promise((settle, reject) => {
      const abort = (): void => {
        reject(signal.reason as Error);
      };
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
      void pending.then(settle, reject).finally(() => {
        signal.removeEventListener("abort", abort);
      });
    });
  }

  /** Waits for the server. The clock runs only here, so a slow reader is never timed out. */
  async unlessIdle<T>(pending: Promise<T>): Promise<T> {
    const patience = this.#idleTimeout;
    if (patience === undefined) return pending;
    const giveUp = (): void => {
      const error = new Error(`the server sent nothing for ${String(patience)} ms`);
      this.#controller?.abort(Object.assign(error, { name: "TimeoutError" }));
    };
    // A longer delay would overflow, and end at once.
    const timer = setTimeout(giveUp, Math.min(patience, 2 ** 31 - 1));
    try {
      return await this.unlessAborted(pending);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The next bytes of the reply, or undefined at its end. */
  async read(response: Response): Promise<Uint8Array | undefined> {
    this.#reader ??= response.body?.getReader();
    const chunk = this.#reader && (await this.unlessIdle(this.#reader.read()));
    if (chunk?.done) this.#reader = undefined;
    return chunk?.value;
  }

  /** The whole reply, or undefined if it has more bytes than `limit`. */
  async readAll(response: Response, limit: number): Promise<Uint8Array[] | undefined> {
    if (typeof response.body?.getReader !== "function") {
      const bytes = new Uint8Array(await this.unlessAborted(response.arrayBuffer()));
      return bytes.length > limit ? undefined : [bytes];
    }
    const chunks: Uint8Array[] = [];
    for (let size = 0; size <= limit;) {
      const chunk = await this.read(response);
      if (chunk === undefined) return chunks;
      chunks.push(chunk);
      size += chunk.length;
    }
    return undefined;
  }

  /** Hangs up on a reply that has not been read to its end. */
  close(): void {
    this.#reader?.cancel().catch(() => undefined);
    if (this.#controller === undefined) return;
    for (const source of this.#sources) source.removeEventListener("abort", this.#follow);
  }
}

export { CallLine };
