/** A command, with its variables, as one line for a POSIX shell. */
export function shellLine(
  { command, args, env = {} }: {
    command: string;
    args: readonly string[];
    env?: Record<string, string>;
  },
): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
  return [...assignments, ...[command, ...args].map(shellWord)].join(" ");
}

export function shellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
