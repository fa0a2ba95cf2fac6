/** A failure that the user can act on. The command line prints it without a stack trace. */
export class LabError extends Error {
  override name = "LabError";
  /** What to do about it. */
  readonly next: string;

  constructor(message: string, next: string, options?: ErrorOptions) {
    super(message, options);
    this.next = next;
  }
}

/** The message of anything thrown, without the call details that Deno appends to OS errors. */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // No flag would help: lab itself has given the permission up.
  if (error instanceof Deno.errors.NotCapable) return message.replace(/, run again with .*$/s, "");
  return message.replace(/ \(os error \d+\).*$/s, "");
}
