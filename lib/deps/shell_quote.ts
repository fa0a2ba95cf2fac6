// deno-lint-ignore-file no-import-prefix
import shellQuote from "npm:shell-quote@1.12.0";

/** A word, or an operator, glob or comment. */
export type ShellToken = string | { op?: string; pattern?: string; comment?: string };

export const parseShell: (line: string, variable: (name: string) => string) => ShellToken[] =
  shellQuote.parse;
export const quoteShell: (words: readonly string[]) => string = shellQuote.quote;
