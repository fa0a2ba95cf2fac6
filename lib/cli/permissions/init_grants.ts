import { dirname, join } from "../../deps/path.ts";
import { isDirectory } from "../../base/files.ts";
import { MANIFEST_NAME, profileFile } from "../../manifest/find_manifest.ts";
import { type Grants, type Line, READS } from "./grants.ts";
import { paths } from "./paths.ts";

/** The manifest, or its folder if that has to be made first. */
export function initGrants(line: Line): Grants {
  const [manifest = MANIFEST_NAME, profile] = [line.value("manifest"), line.value("profile")];
  const named = isDirectory(manifest) ? join(manifest, MANIFEST_NAME) : manifest;
  const file = profile === undefined ? named : profileFile(profile);
  return { ...READS, write: paths(isDirectory(dirname(file)) ? file : dirname(file)) };
}
