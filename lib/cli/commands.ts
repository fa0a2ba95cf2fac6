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
  fire: {
    summary: "Run a plugin's hooks for one event, without a host",
    load: () => import("./fire.ts"),
  },
  view: {
    summary: "Look at runs, captures, probe logs and comparisons in a browser, and fire events",
    load: () => import("./view.ts"),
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
  "probe install": {
    summary: "Install the probing plugin in an isolated home of a host",
    load: () => import("./probe/install.ts"),
  },
  "probe capture": {
    summary: "Drive one session and keep what the host sent to the probe",
    load: () => import("./probe/capture.ts"),
  },
  "probe status": {
    summary: "Say what is installed and recorded for a host",
    load: () => import("./probe/status.ts"),
  },
  "probe uninstall": {
    summary: "Remove the probe and its home, and keep the captures",
    load: () => import("./probe/uninstall.ts"),
  },
  "probe dump": {
    summary: "Show a probe log as a tree of conversations",
    load: () => import("./probe/dump.ts"),
  },
  "probe matrix": {
    summary: "Tabulate which host sent which event and field",
    load: () => import("./probe/matrix.ts"),
  },
  "probe hook": {
    summary: "Record one hook payload (hosts call this)",
    load: () => import("./probe/hook.ts"),
  },
  "probe mcp": {
    summary: "Serve one of the probe's MCP servers (hosts call this)",
    load: () => import("./probe/mcp.ts"),
  },
  schema: {
    summary: "Write the JSON Schemas of Claude Code's settings",
    load: () => import("./schema/write.ts"),
  },
  "schema check": {
    summary: "Validate settings files, with line and column",
    load: () => import("./schema/check.ts"),
  },
  "schema diff": {
    summary: "List what changed between two written schemas",
    load: () => import("./schema/diff.ts"),
  },
  "eval-compare": {
    summary: "Run two plugins' evals and say which is better, if either",
    load: () => import("./eval_compare.ts"),
  },
  hosts: {
    summary: "List the hosts found, or install one in lab's cache",
    load: () => import("./hosts.ts"),
  },
  completions: {
    summary: "Print a completion script for bash, zsh or fish",
    load: () => import("./completions.ts"),
  },
};
