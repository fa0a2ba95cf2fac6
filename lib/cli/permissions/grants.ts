// What a command may do. This folder loads before every command: keep `node:` and npm out of its
// static imports.

/** Nothing, everything, or the listed paths, hosts, programs or variables. */
export type Grant = boolean | readonly string[];

export const CLASSES = ["read", "write", "net", "run", "env"] as const;

export type Grants = Readonly<Record<typeof CLASSES[number], Grant>>;

/** A command line, as far as it can be read without loading the command. */
export interface Line {
  /** What is no flag: positionals, the values of flags, and `rest`. */
  words: string[];
  /** What follows `--`. */
  rest: string[];
  has(flag: string): boolean;
  values(flag: string): string[];
  value(flag: string): string | undefined;
}

/** Takes any line. For a wrong one it grants what it can, and leaves the error to the command. */
export type GrantsOf = (line: Line) => Grants | Promise<Grants>;

export const LOOPBACK = "127.0.0.1";

/** The variables that printing reads. */
export const PRINTING: readonly string[] = ["LAB_DEBUG", "TERM"];

export const NOTHING: Grants = {
  read: false,
  write: false,
  net: false,
  run: false,
  env: PRINTING,
};

/** For input that names further files and variables, as a manifest does. */
export const READS: Grants = { ...NOTHING, read: true, env: true };

export const READS_AND_WRITES: Grants = { ...READS, write: true };

/** Deno makes a link, or ends a process by its id, only with the whole of these classes. */
export const STARTS_PROGRAMS: Grants = { ...READS_AND_WRITES, run: true };

/** The scripted model and the refusing proxy listen on loopback. */
export const STARTS_HOSTS: Grants = { ...STARTS_PROGRAMS, net: [LOOPBACK] };

/** Needs no table of flags, because no flag's value may start with `--` unless it follows `=`. */
export function readLine(argv: readonly string[]): Line {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const [own, rest] = [argv.slice(0, end), argv.slice(end + 1)];
  const isWord = (arg: string): boolean => !arg.startsWith("--");
  const values = (flag: string): string[] =>
    own.flatMap((arg, at) => {
      if (arg.startsWith(`--${flag}=`)) return [arg.slice(flag.length + 3)];
      return arg === `--${flag}` ? own.slice(at + 1, at + 2).filter(isWord) : [];
    }).filter(Boolean);
  return {
    words: [...own.filter(isWord), ...rest],
    rest,
    has: (flag) => own.some((arg) => arg === `--${flag}` || arg.startsWith(`--${flag}=`)),
    values,
    value: (flag) => values(flag)[0],
  };
}

/** Those that are ports, on loopback. Port 0 is for listening on a free one, and reaches none. */
export function listeningOn(...ports: (string | number)[]): string[] {
  return ports.filter((port) => /^\d+$/.test(String(port)) && Number(port) <= 65_535)
    .map((port) => `${LOOPBACK}:${Number(port)}`);
}

/** The hosts and ports of those texts that are http or https URLs. */
export function addresses(...urls: (string | undefined)[]): string[] {
  const found = urls.flatMap((text) => {
    const url = URL.parse(text ?? "");
    if (!url || !/^https?:$/.test(url.protocol)) return [];
    return [`${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`];
  });
  return [...new Set(found)];
}

/** What `find` gives, unless it fails. The command then meets the same failure, and reports it. */
export function attempt<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}
