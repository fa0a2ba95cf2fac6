/** Ends a scan with an error that names the file. */
export type Refuse = (reason: string, next: string, cause?: unknown) => never;

export const REINSTALL = "Download it again, or run: lab hosts install claude";
export const GIVE_ANOTHER = "Give the claude executable or its cli.js with --bundle FILE";
