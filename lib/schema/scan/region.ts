// A stretch of a file, read through a small window, so that memory does not grow with the file.

/** What `Region.at` gives outside the region. */
export const END = 256;
const WINDOW = 256 * 1024;
const SEARCH_STEP = 1024 * 1024;
const decoder = new TextDecoder();
const encoder = new TextEncoder();

export class Region {
  #window: Uint8Array = new Uint8Array();
  #windowStart = 0;

  constructor(readonly file: Deno.FsFile, readonly start: number, readonly size: number) {}

  /** Gives `undefined` if the part does not lie within this region. */
  part(start: number, size: number): Region | undefined {
    if (start < 0 || size < 0 || start + size > this.size) return undefined;
    return new Region(this.file, this.start + start, size);
  }

  at(position: number): number {
    const index = position - this.#windowStart;
    if (index >= 0 && index < this.#window.length) return this.#window[index]!;
    return this.#moveWindow(position);
  }

  /** The first position from `position` on whose byte is not in the set, or the region's end. */
  pass(position: number, set: Uint8Array): number {
    while (set[this.at(position)]) {
      const window = this.#window;
      let index = position - this.#windowStart + 1;
      while (index < window.length && set[window[index]!]) index++;
      position = this.#windowStart + index;
    }
    return position;
  }

  #moveWindow(position: number): number {
    if (position < 0 || position >= this.size) return END;
    // The lexer looks back a little.
    this.#windowStart = Math.max(0, position - WINDOW / 16);
    const buffer = this.#window.length
      ? this.#window.buffer
      : new ArrayBuffer(Math.min(WINDOW, this.size));
    this.#window = this.#fill(new Uint8Array(buffer), this.#windowStart);
    return this.#window[position - this.#windowStart] ?? END;
  }

  #fill(buffer: Uint8Array, position: number): Uint8Array {
    const wanted = buffer.subarray(0, Math.max(0, this.size - position));
    if (wanted.length > 0) this.file.seekSync(this.start + position, Deno.SeekMode.Start);
    let filled = 0;
    while (filled < wanted.length) {
      const count = this.file.readSync(wanted.subarray(filled));
      if (count === null) break;
      filled += count;
    }
    return wanted.subarray(0, filled);
  }

  /** Shorter than asked at the end of the region. */
  bytes(position: number, length: number): Uint8Array {
    return this.#fill(
      new Uint8Array(Math.max(0, Math.min(length, this.size - position))),
      position,
    );
  }

  /** Gives `undefined` unless all of it is there. */
  view(position: number, length: number): DataView | undefined {
    if (!this.part(position, length)) return undefined;
    return new DataView(this.bytes(position, length).buffer);
  }

  text(position: number, length: number): string {
    return decoder.decode(this.bytes(position, length));
  }

  /** Every position of `text`, from the start or from the end. */
  *find(text: string, { backwards = false, step = SEARCH_STEP } = {}): Generator<number> {
    const needle = encoder.encode(text);
    const buffer = new Uint8Array(Math.min(step + needle.length - 1, this.size));
    const steps = Math.ceil(this.size / step);
    for (let count = 0; count < steps; count++) {
      const start = (backwards ? steps - 1 - count : count) * step;
      const found = positionsIn(this.#fill(buffer, start), needle);
      for (const index of backwards ? found.reverse() : found) yield start + index;
    }
  }

  includes(text: string): boolean {
    return !this.find(text).next().done;
  }
}

/** Horspool's search. Decoding the bytes to use `indexOf` would cost more than the whole scan. */
function positionsIn(bytes: Uint8Array, needle: Uint8Array): number[] {
  const last = needle.length - 1;
  const jumps = new Uint32Array(256).fill(needle.length);
  for (let index = 0; index < last; index++) jumps[needle[index]!] = last - index;
  const found: number[] = [];
  for (let end = last; end < bytes.length; end += jumps[bytes[end]!]!) {
    let matched = 0;
    while (matched <= last && bytes[end - matched] === needle[last - matched]) matched++;
    if (matched > last) found.push(end - last);
  }
  return found;
}
