// Where a module's top-level names are defined. It reads only as far as a question needs.
import { END, type Region } from "./region.ts";
import { code, CUT, IS_CLOSER, IS_OPENER, IS_WORD, Skipper } from "./skip.ts";

/**
 * Bundlers write `var a; var init = once(() => { a = … })`. Such a `deferred` assignment defines
 * a name only if the name was `declared` at the top: otherwise it is some function's local.
 */
const KINDS = ["function", "assigned", "declared", "deferred"] as const;
type Kind = typeof KINDS[number];

export interface Place {
  name: string;
  isFunction: boolean;
  /** The position after the name. */
  position: number;
}

const WRAPPER_OPENERS = 2;
/** Forty times what Claude Code has, and 36 MB. Later names are not found. */
const NAME_LIMIT = 4_000_000;
const STRIDE = 32 * 1024;

export class Outline {
  readonly skipper: Skipper;
  /** Where each `import` and `export` statement seen so far starts. */
  readonly links: number[] = [];
  // Names are kept as hashes: a string for each would double the time and the memory.
  readonly #hashes: Int32Array;
  readonly #starts: Uint32Array;
  readonly #kinds: Uint8Array;
  #count = 0;
  #position: number;
  #open = 0;
  #top = 0;
  #previous = code(";");

  constructor(readonly source: Region) {
    this.skipper = new Skipper(source);
    const capacity = Math.min(NAME_LIMIT, source.size >>> 1);
    this.#hashes = new Int32Array(capacity);
    this.#starts = new Uint32Array(capacity);
    this.#kinds = new Uint8Array(capacity);
    const shebang = this.skipper.after(0, "#!") ? source.text(0, 1024).indexOf("\n") + 1 : 0;
    const body = this.#functionBody(this.skipper.significant(shebang));
    this.#position = body ?? shebang;
    if (body) this.#open = this.#top = WRAPPER_OPENERS;
  }

  /** Reads on, and says whether there was more. */
  advance(): boolean {
    if (this.#position >= this.source.size) return false;
    this.#readTo(this.#position + Math.max(STRIDE, this.#position >>> 3));
    return true;
  }

  /** Whether the text ends where a statement does. */
  isWhole(): boolean {
    this.#readTo(this.source.size);
    const ended = ";})".includes(String.fromCharCode(this.#previous));
    return this.#position < CUT && this.#open === 0 && ended;
  }

  /** Looks in what has been read so far. */
  placeOf(name: string): Place | undefined {
    let hash = 0;
    for (let index = 0; index < name.length; index++) hash = mix(hash, name.charCodeAt(index));
    const hashes = this.#hashes.subarray(0, this.#count);
    let declared = false;
    for (let row = hashes.indexOf(hash); row >= 0; row = hashes.indexOf(hash, row + 1)) {
      const kind = KINDS[this.#kinds[row]!];
      if (kind === "deferred" && !declared || this.#nameIn(row) !== name) continue;
      if (kind === "declared") declared = true;
      else {return {
          name,
          isFunction: kind === "function",
          position: this.#starts[row]! + name.length,
        };}
    }
    return undefined;
  }

  /** The last definition that starts before `position`. */
  placeBefore(position: number): Place | undefined {
    this.#readTo(position);
    for (let row = this.#count - 1; row >= 0; row--) {
      const start = this.#starts[row]!;
      const place = start < position ? this.placeOf(this.#nameIn(row)) : undefined;
      if (place && place.position === start + place.name.length) return place;
    }
    return undefined;
  }

  #nameIn(row: number): string {
    const start = this.#starts[row]!;
    return this.source.text(start, Math.min(256, this.skipper.wordEnd(start) - start));
  }

  #readTo(limit: number): void {
    const { source, skipper } = this;
    let position = this.#position;
    while (position < limit) {
      position = skipper.significant(position);
      const byte = source.at(position);
      if (byte === END) break;
      if (IS_WORD[byte]) position = this.#word(position);
      else if (IS_OPENER[byte]) position = this.#group(position);
      else {
        if (IS_CLOSER[byte]) this.#open--;
        position++;
      }
      this.#previous = source.at(position - 1);
    }
    this.#position = position;
  }

  #group(start: number): number {
    const { skipper } = this;
    const body = this.#open === this.#top && IS_WORD[this.#previous] &&
      (skipper.after(start, "(", "(", ")", "=>", "{") ??
        skipper.after(start, "(", "async", "(", ")", "=>", "{"));
    if (!body) return skipper.skip(start);
    this.#open += WRAPPER_OPENERS;
    return body;
  }

  /** The position inside a leading `(function (…) {` or `(() => {`, which wraps the module. */
  #functionBody(start: number): number | undefined {
    const { skipper } = this;
    const parameters = skipper.after(start, "(", "function", "(");
    if (parameters) return skipper.after(skipper.skip(parameters - 1), "{");
    return skipper.after(start, "(", "(", ")", "=>", "{");
  }

  #word(start: number): number {
    const { source, skipper } = this;
    const end = skipper.wordEnd(start);
    if (this.#previous === code(".")) return end;
    const atTop = this.#open === this.#top;
    const next = skipper.significant(end);
    const byte = source.at(next);
    const is = (word: string): boolean =>
      end - start === word.length && !!skipper.after(start, word);
    if (byte === code("=")) {
      const following = source.at(next + 1);
      if (following === code("=") || following === code(">")) return end;
      this.#note(start, end, atTop ? "assigned" : "deferred");
    } else if (!atTop) return end;
    else if (byte === code(",") || byte === code(";")) this.#note(start, end, "declared");
    else if (is("function") && IS_WORD[byte] && this.#previous !== code("=")) {
      this.#note(next, skipper.wordEnd(next), "function");
    } else if ((is("import") || is("export")) && byte === code("{")) this.links.push(start);
    else if (is("import") && byte === code("*")) this.links.push(start);
    return end;
  }

  #note(start: number, end: number, kind: Kind): void {
    if (this.#count === this.#hashes.length) return;
    let hash = 0;
    for (let index = start; index < end; index++) hash = mix(hash, this.source.at(index));
    this.#hashes[this.#count] = hash;
    this.#starts[this.#count] = start;
    this.#kinds[this.#count++] = KINDS.indexOf(kind);
  }
}

function mix(hash: number, byte: number): number {
  return Math.imul(hash, 131) + byte | 0;
}
