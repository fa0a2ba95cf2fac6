import type { Os } from "./system.ts";

export type Shell = "posix" | "powershell";

/** The shell that people type in, unless they have chosen another. */
export function usualShell(os: Os = Deno.build.os): Shell {
  return os === "windows" ? "powershell" : "posix";
}

/** A command, with its variables, as one line for a shell. */
export function shellLine(
  { command, args, env = {} }: {
    command: string;
    args: readonly string[];
    env?: Record<string, string>;
  },
  shell: Shell = usualShell(),
): string {
  const words = [command, ...args].map((word) => shellWord(word, shell));
  const variables = Object.entries(env);
  if (shell === "posix") {
    return [...variables.map(([name, value]) => `${name}=${shellWord(value, shell)}`), ...words]
      .join(" ");
  }
  // Without the &, PowerShell would take a quoted program for a string.
  return [
    ...variables.map(([name, value]) => `$env:${name}=${quoteWord(value, shell)};`),
    ...words[0] === command ? [] : ["&"],
    ...words,
  ].join(" ");
}

/** A word, in quotes only if it needs them. */
function shellWord(word: string, shell: Shell = usualShell()): string {
  // PowerShell splits -a.b at the dot, and reads 1kb as a number.
  const plain = shell === "posix" ? /^[\w=@%+:,./-]+$/ : /^(--?[a-z][\w-]*|[a-z][\w:./\\-]*)$/i;
  return plain.test(word) ? word : quoteWord(word, shell);
}

export function quoteWord(word: string, shell: Shell = usualShell()): string {
  // To PowerShell, typographic quotes are quotes too.
  return shell === "posix"
    ? `'${word.replaceAll("'", `'\\''`)}'`
    : `'${word.replace(/['\u2018-\u201B]/g, "$&$&")}'`;
}
