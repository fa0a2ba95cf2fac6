// Finds the definition of the settings among a build's modules.
import type { Payload } from "./bun_payload.ts";
import { TooComplex } from "./fold.ts";
import { ANCHOR, readSettings, type Settings } from "./read_settings.ts";
import { GIVE_ANOTHER, type Refuse, REINSTALL } from "./refusal.ts";
import type { Region } from "./region.ts";
import { SourceModule } from "./source_module.ts";

export interface Scanned extends Settings {
  version?: string;
}

const BANNER_SIZE = 4096;
const ENTRY_NAME = /(^|\/)(cli|claude)(\.js)?$/;
const ANCHORS_TRIED = 8;

/** `isScript` tells a cli.js from an executable. */
export function scanSource(payload: Payload, isScript: boolean, refuse: Refuse): Scanned {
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
      const settings = follow(load(name)!, position, refuse);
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

function follow(module: SourceModule, position: number, refuse: Refuse): Settings | undefined {
  try {
    return readSettings(module, position);
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    refuse("its settings are too complex to follow", "Try --method ask");
  }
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
