import { CLASSES, type Grants } from "./grants.ts";

/** Gives up, for good, each class of which nothing is granted. It needs no worker. */
export function dropClasses(grants: Grants): void {
  const unused = CLASSES.filter((name) => grants[name] === false);
  for (const name of [...unused, "ffi"] as const) Deno.permissions.revokeSync({ name });
}
