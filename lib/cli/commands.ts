import type { Command } from "./command.ts";

export interface CommandEntry {
  summary: string;
  /** A command loads only what it uses. */
  load(): Promise<{ command: Command }>;
}

/** A name may have two words, such as `probe dump`. */
export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  test: {
    summary: "Run a plugin in the real host and say what loaded, ran and reached the model",
    load: () => import("./test.ts"),
  },
  cost: {
    summary: "Show what each part of a plugin adds to every request",
    load: () => import("./cost.ts"),
  },
  capture: {
    summary: "Record what a host sends to its model, and size each part",
    load: () => import("./capture.ts"),
  },
  sandbox: {
    summary: "Open a host by hand, apart from your own configuration",
    load: () => import("./sandbox.ts"),
  },
  init: {
    summary: "Write a manifest for the plugin at hand",
    load: () => import("./init.ts"),
  },
  validate: {
    summary: "Report every error in a manifest",
    load: () => import("./validate.ts"),
  },
  discover: {
    summary: "List a manifest's plugins, sources and configs",
    load: () => import("./discover.ts"),
  },
  build: {
    summary: "Install and build a manifest's plugins, in lab's cache",
    load: () => import("./build.ts"),
  },
  hosts: {
    summary: "List the hosts found, or install one in lab's cache",
    load: () => import("./hosts.ts"),
  },
};
