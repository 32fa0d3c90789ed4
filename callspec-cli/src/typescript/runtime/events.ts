import { decode } from "./text.js";
import type { Decoded } from "./text.js";

interface SentEvent {
  name: string;
  data: Decoded;
  /** The last id so far, or an empty one. */
  id: string;
}

const CR = 13;
const LF = 10;

/** Reads server-sent events as the HTML standard says, from bytes that may be split anywhere. */
class EventReader {
  readonly #limit: number;
  #id: string;
  #name = "";
  #data: Decoded[] = [];
  #dataSize = 0;
  /** The line that has not ended yet. */
  #line: Uint8Array[] = [];
  #lineSize = 0;
  #isFirstLine = true;
  #lastByte: number | undefined;

  constructor(limit: number, id: string) {
    this.#limit = limit;
    this.#id = id;
  }

  /** The events that these bytes complete. After "too large", nothing more can be read. */
  *read(chunk: Uint8Array): Generator<SentEvent | "too large", void> {
    for (let start = 0; start < chunk.length;) {
      let end = start;
      while (end < chunk.length && chunk[end] !== CR && chunk[end] !== LF) end++;
      // A CR ends its line at once, as no LF may ever come. One that does come ends nothing.
      const completesCrLf = end === start && this.#lastByte === CR && chunk[end] === LF;
      this.#lastByte = chunk[end];
      this.#line.push(chunk.subarray(start, end));
      this.#lineSize += end - start;
      if (this.#dataSize + this.#lineSize > this.#limit) {
        yield "too large";
        return;
      }
      const event = end < chunk.length && !completesCrLf && this.#endLine();
      if (event) yield event;
      start = end + 1;
    }
  }

  #endLine(): SentEvent | undefined {
    const { text, isExact } = decode(this.#line, this.#isFirstLine);
    const size = this.#lineSize;
    [this.#line, this.#lineSize, this.#isFirstLine] = [[], 0, false];
    if (text === "") return this.#endEvent();

    const [, field, value = ""] = /^([^:]*)(?:: ?(.*))?$/s.exec(text) ?? [];
    if (field === "event") this.#name = value;
    if (field === "id" && !value.includes("\0")) this.#id = value;
    if (field === "data") {
      this.#data.push({ text: value, isExact });
      this.#dataSize += size;
    }
    return undefined;
  }

  #endEvent(): SentEvent | undefined {
    const [name, lines] = [this.#name || "message", this.#data];
    [this.#name, this.#data, this.#dataSize] = ["", [], 0];
    if (lines.length === 0) return undefined;
    const text = lines.map((line) => line.text).join("\n");
    return { name, data: { text, isExact: lines.every((line) => line.isExact) }, id: this.#id };
  }
}

export { EventReader };
export type { SentEvent };
