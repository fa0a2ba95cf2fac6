// Reads the settings schema out of a build of Claude Code, without running any of it.
import { LabError, messageOf } from "../../base/lab_error.ts";
import { findPayload } from "./bun_payload.ts";
import { promisedSize } from "./executable.ts";
import { GIVE_ANOTHER, type Refuse, REINSTALL } from "./refusal.ts";
import { Region } from "./region.ts";
import type { Scanned } from "./scan_source.ts";

export type { Scanned };

const PACKAGE_NAME = "@anthropic-ai/claude-code";

/**
 * Gives `undefined` for an intact build of Claude Code that holds no source.
 * @throws {LabError} If the file is truncated, another program, or unreadable.
 */
export async function scanBundle(path: string, signal?: AbortSignal): Promise<Scanned | undefined> {
  const refuse: Refuse = (reason, next, cause) => {
    throw new LabError(`Cannot scan "${path}": ${reason}`, next, { cause });
  };
  const unreadable = (cause: unknown): never => refuse(messageOf(cause), GIVE_ANOTHER, cause);
  // Asked first, because opening a pipe would wait for ever.
  const { isFile, size } = await Deno.stat(path).catch(unreadable);
  if (!isFile) refuse("it is not a file", GIVE_ANOTHER);
  if (size === 0) refuse("it is empty", REINSTALL);
  using file = await Deno.open(path).catch(unreadable);
  signal?.throwIfAborted();
  try {
    return await scan(new Region(file, 0, size), refuse);
  } catch (error) {
    // Only the operating system's errors have a code.
    if (error instanceof Error && typeof Reflect.get(error, "code") === "string") unreadable(error);
    throw error;
  }
}

async function scan(file: Region, refuse: Refuse): Promise<Scanned | undefined> {
  const promised = promisedSize(file);
  const isScript = promised === undefined;
  if (!isScript && promised > file.size) {
    const of = Number.isFinite(promised) ? ` of ${promised}` : "";
    refuse(`it is truncated, with ${file.size}${of} bytes`, REINSTALL);
  }
  const script = { name: "", contents: file, isScript };
  const payload = isScript ? { files: [script], entry: script } : findPayload(file);
  if (!payload) {
    refuse("it is not Claude Code, or is truncated: it holds no table of modules", GIVE_ANOTHER);
  }
  if (payload.entry.contents.size === 0) {
    const named = payload.files.some(({ name }) => /\/claude-code[^/]*$/.test(name));
    return named || file.includes(PACKAGE_NAME)
      ? undefined
      : refuse("it is not Claude Code", GIVE_ANOTHER);
  }

  // Loaded late, because a build that will be asked instead needs no parser.
  const { scanSource } = await import("./scan_source.ts");
  return scanSource(payload, isScript, refuse);
}
