// Steps over JavaScript without parsing it. A parser needs 9 s and 550 MB for a 15 MB module, so
// this finds where a definition starts and ends, and the parser gets only that.
import { END, type Region } from "./region.ts";

export function code(character: string): number {
  return character.charCodeAt(0);
}

function byteSet(test: (character: string) => boolean): Uint8Array {
  return Uint8Array.from(
    { length: END + 1 },
    (_, byte) => +(byte < END && test(String.fromCharCode(byte))),
  );
}

export const IS_WORD = byteSet((character) => /[\w$\x80-\xff]/.test(character));
export const IS_SPACE = byteSet((character) => " \t\r\n".includes(character));
export const IS_OPENER = byteSet((character) => "([{\"'`/".includes(character));
export const IS_CLOSER = byteSet((character) => ")]}".includes(character));
const IS_PLAIN = byteSet((character) => !"([{\"'`/)]}".includes(character));
const IS_TEXT = byteSet((character) => !"\"'`$\\".includes(character));
const IS_IN_LINE = byteSet((character) => character !== "\n");
const IS_NOT_STAR = byteSet((character) => character !== "*");

const NEWLINE = 10, QUOTE = 34, DOLLAR = 36, APOSTROPHE = 39, CLOSE_PAREN = 41, STAR = 42;
const PLUS = 43, MINUS = 45, DOT = 46, SLASH = 47, OPEN_SQUARE = 91, BACKSLASH = 92;
const CLOSE_SQUARE = 93, BACKTICK = 96, OPEN_BRACE = 123;
const IN_TEMPLATE = -1;
const NESTING_LIMIT = 10_000;
const BEFORE_A_VALUE = /^(return|typeof|case|in|of|void|delete|throw|else|do|yield|await)$/;
const BEFORE_A_CONDITION = /^(if|while|for)$/;

/** What a skip gives when the text ends first. It lies beyond every region. */
export const CUT = 2 ** 32;

export class Skipper {
  /** Where the latest group opened, and where the latest comment ended. */
  #group = 0;
  #comment = -1;

  constructor(readonly source: Region) {}

  /** The end of the bracketed group, string, template, comment or pattern at `start`. */
  skip(start: number): number {
    const source = this.source;
    const open: number[] = [];
    let position = start;
    do {
      position = source.pass(position, IS_PLAIN);
      const byte = source.at(position);
      if (byte === END || open.length > NESTING_LIMIT) return CUT;
      if (byte === QUOTE || byte === APOSTROPHE) position = this.#string(position + 1, byte);
      else if (byte === BACKTICK) position = this.#template(position + 1, open);
      else if (byte === SLASH) position = this.#slash(position);
      else if (IS_OPENER[byte]) open.push(position++);
      else {
        this.#group = open.pop() ?? 0;
        position = this.#group === IN_TEMPLATE ? this.#template(position + 1, open) : position + 1;
      }
    } while (open.length > 0);
    return position;
  }

  /** The first position from `position` on that is neither space nor comment. */
  significant(position: number): number {
    for (;;) {
      const byte = this.source.at(position);
      if (IS_SPACE[byte]) position = this.source.pass(position, IS_SPACE);
      else if (byte === SLASH && this.#startsComment(position)) position = this.#slash(position);
      else return position;
    }
  }

  wordEnd(position: number): number {
    return this.source.pass(position, IS_WORD);
  }

  /** The position after these tokens, if they come next. */
  after(position: number, ...tokens: string[]): number | undefined {
    for (const token of tokens) {
      position = this.significant(position);
      for (let index = 0; index < token.length; index++) {
        if (this.source.at(position++) !== token.charCodeAt(index)) return undefined;
      }
    }
    return position;
  }

  /** The position of the first comma, semicolon or closing bracket outside any group. */
  expressionEnd(position: number): number {
    for (;;) {
      const byte = this.source.at(position);
      if (byte === END || IS_CLOSER[byte] || byte === code(",") || byte === code(";")) {
        return position;
      }
      position = IS_OPENER[byte] ? this.skip(position) : position + 1;
    }
  }

  #string(position: number, quote: number): number {
    for (;;) {
      position = this.source.pass(position, IS_TEXT);
      const byte = this.source.at(position++);
      if (byte === quote) return position;
      if (byte === END) return CUT;
      if (byte === BACKSLASH) position++;
    }
  }

  #template(position: number, open: number[]): number {
    for (;;) {
      position = this.source.pass(position, IS_TEXT);
      const byte = this.source.at(position++);
      if (byte === BACKTICK) return position;
      if (byte === END) return CUT;
      if (byte === BACKSLASH) position++;
      else if (byte === DOLLAR && this.source.at(position) === OPEN_BRACE) {
        open.push(IN_TEMPLATE);
        return position + 1;
      }
    }
  }

  #startsComment(slash: number): boolean {
    const next = this.source.at(slash + 1);
    return next === SLASH || next === STAR;
  }

  #slash(start: number): number {
    const source = this.source;
    if (!this.#startsComment(start)) return this.#divides(start) ? start + 1 : this.#pattern(start);
    let position = start + 2;
    if (source.at(start + 1) === SLASH) {
      return this.#comment = source.pass(position, IS_IN_LINE);
    }
    do {
      position = source.pass(position, IS_NOT_STAR) + 1;
      if (position >= source.size) return CUT;
    } while (source.at(position) !== SLASH);
    return this.#comment = position + 1;
  }

  #pattern(start: number): number {
    let inClass = false;
    for (let position = start + 1;;) {
      const byte = this.source.at(position++);
      if (byte === SLASH && !inClass) return position;
      if (byte === END) return CUT;
      // No pattern spans lines, so it was a division after all.
      if (byte === NEWLINE) return start + 1;
      if (byte === BACKSLASH) position++;
      else if (byte === OPEN_SQUARE) inClass = true;
      else if (byte === CLOSE_SQUARE) inClass = false;
    }
  }

  /** A slash divides if it follows a value, and otherwise starts a pattern. */
  #divides(slash: number): boolean {
    const end = this.#endBefore(slash);
    if (end === this.#comment) return false;
    const byte = this.source.at(end - 1);
    if (IS_WORD[byte]) return !BEFORE_A_VALUE.test(this.#keywordBefore(end));
    if (byte === CLOSE_PAREN) {
      return !BEFORE_A_CONDITION.test(this.#keywordBefore(this.#endBefore(this.#group)));
    }
    if (byte === PLUS || byte === MINUS) return this.source.at(end - 2) === byte;
    return byte === CLOSE_SQUARE || byte === QUOTE || byte === APOSTROPHE || byte === BACKTICK;
  }

  #endBefore(position: number): number {
    while (position !== this.#comment && IS_SPACE[this.source.at(position - 1)]) position--;
    return position;
  }

  /** The word that ends at `end`, unless it is a property's name or too long for a keyword. */
  #keywordBefore(end: number): string {
    let word = "";
    while (IS_WORD[this.source.at(end - 1)] && word.length < 8) {
      word = String.fromCharCode(this.source.at(--end)) + word;
    }
    return this.source.at(end - 1) === DOT ? "" : word;
  }
}
