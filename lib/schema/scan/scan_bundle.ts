// Reads the settings schema out of a build of Claude Code, without running any of it.
import { LabError, messageOf } from "../../base/lab_error.ts";
import { findPayload, type Payload } from "./bun_payload.ts";
import { promisedSize } from "./executable.ts";
import { TooComplex } from "./fold.ts";
import { ANCHOR, readSettings, type Settings } from "./read_settings.ts";
import { Region } from "./region.ts";
import { SourceModule } from "./source_module.ts";

export interface Scanned extends Settings {
  version?: string;
}

const BANNER_SIZE = 4096;
const PACKAGE_NAME = "@anthropic-ai/claude-code";
const ENTRY_NAME = /(^|\/)(cli|claude)(\.js)?$/;
const ANCHORS_TRIED = 8;
const REINSTALL = "Download it again, or run: lab hosts install claude";
const GIVE_ANOTHER = "Give the claude executable or its cli.js with --bundle FILE";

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
    return scan(new Region(file, 0, size), refuse);
  } catch (error) {
    if (error instanceof TooComplex) {
      refuse("its settings are too complex to follow", "Try --method ask");
    }
    // Only the operating system's errors have a code.
    if (error instanceof Error && typeof Reflect.get(error, "code") === "string") unreadable(error);
    throw error;
  }
}

type Refuse = (reason: string, next: string, cause?: unknown) => never;

function scan(file: Region, refuse: Refuse): Scanned | undefined {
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

  const banner = payload.entry.contents.text(0, BANNER_SIZE);
  const isSigned = /^\/\/ .*Anthropic PBC/m.test(banner);
  // The definition alone proves nothing: OpenCode 2.2.5 embeds a copy of it.
  if (!isScript && !isSigned && !ENTRY_NAME.test(payload.entry.name)) {
    refuse("it is not Claude Code", GIVE_ANOTHER);
  }
  const load = loaderOf(payload);
  let anchors = 0;
  const checkWhole = (): void => {
    if (isScript && !load("")!.outline.isWhole()) {
      refuse("it is truncated: its code ends early", REINSTALL);
    }
  };
  for (const { name, contents } of payload.files.filter((embedded) => embedded.isScript)) {
    for (const position of contents.find(ANCHOR).take(Math.max(0, ANCHORS_TRIED - anchors))) {
      anchors++;
      checkWhole();
      const settings = readSettings(load(name)!, position);
      const version = /^\/\/ Version: (\d+\.\d+\.\d+[\w.+-]*)/m.exec(banner)?.[1];
      if (settings) return { ...settings, version };
    }
  }
  if (anchors === 0 && !isSigned) {
    refuse("it is not Claude Code", GIVE_ANOTHER);
  }
  checkWhole();
  return refuse(
    "its source has no definition of the settings that lab can read",
    "Try --method ask",
  );
}

/** Opens each module once, on first use. */
function loaderOf({ files }: Payload): (name: string) => SourceModule | undefined {
  // Chunks lie in one folder, and are imported by a full or a relative name.
  const baseName = (name: string): string => name.slice(name.lastIndexOf("/") + 1);
  const opened = new Map<Region, SourceModule>();
  return function load(name: string): SourceModule | undefined {
    const { contents } = files.find((file) => file.name === name) ??
      files.find((file) => name.startsWith("./") && baseName(file.name) === baseName(name)) ?? {};
    if (contents && !opened.has(contents)) opened.set(contents, new SourceModule(contents, load));
    return contents && opened.get(contents);
  };
}
