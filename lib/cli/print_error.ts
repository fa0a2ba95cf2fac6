import { explainFullDisk } from "../base/full_disk.ts";
import { LabError, messageOf } from "../base/lab_error.ts";
import { note, paint, printable, printJson } from "./terminal.ts";

/** Prints the cause and the next step. Under `--json`, stdout gets its one document too. */
export function printError(thrown: unknown, json: boolean): void {
  const error = explainFullDisk(thrown) ?? thrown;
  const known = error instanceof LabError;
  const message = known ? error.message : `Cannot go on: ${messageOf(error)}`;
  const next = known ? error.next : "Run it again with LAB_DEBUG=1 to see where, and report it";
  note(`${paint("red", "error:", Deno.stderr)} ${printable(message)}\n${printable(next)}`);
  if (Deno.env.get("LAB_DEBUG")) note(Deno.inspect(error));
  if (json) printJson({ version: 1, ok: false, error: { message, next } });
}
