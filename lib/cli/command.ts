export interface Flag {
  /** Names the flag's value in help. A flag without one is a switch. */
  value?: string;
  /** Whether it may be given several times. */
  multiple?: boolean;
  help: string;
}

/** A command line, parsed. */
export interface Arguments {
  positionals: string[];
  /** What follows `--`, or for a command that passes arguments on, all that is not its own. */
  rest: string[];
  has(flag: string): boolean;
  value(flag: string): string | undefined;
  values(flag: string): string[];
}

export interface Command {
  usage: readonly string[];
  description: string;
  flags: Readonly<Record<string, Flag>>;
  examples: readonly (readonly [line: string, meaning: string])[];
  /** Gives the exit code. `signal` aborts on Ctrl-C and other signals that ask lab to end. */
  run(args: Arguments, signal: AbortSignal): Promise<number>;
}
