// What this thread may do at present.
import type { Grant, Grants } from "./grants.ts";

const FIELDS = { read: "path", write: "path", net: "host", run: "command", env: "variable" };

export function descriptorsOf(name: keyof Grants, grant: Grant): Deno.PermissionDescriptor[] {
  if (typeof grant === "boolean") return grant ? [{ name }] : [];
  return grant.map((item) => ({ name, [FIELDS[name]]: item }));
}

export function holds(descriptor: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(descriptor).state === "granted";
}

/** Whether a class is granted with no `--deny-` exception. */
export function holdsWhole(name: Deno.PermissionName): boolean {
  const { state, partial } = Deno.permissions.querySync({ name });
  return state === "granted" && !partial;
}
