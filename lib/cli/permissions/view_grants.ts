import { dirname } from "../../deps/path.ts";
import { isFile } from "../../base/files.ts";
import { attempt, type Grants, type Line, listeningOn, READS, STARTS_HOSTS } from "./grants.ts";
import { paths } from "./paths.ts";

export function viewGrants(line: Line): Grants {
  const [file, port] = [line.value("export"), line.value("port")];
  // The Workbench fires hooks in a sandbox.
  if (!line.has("export") && !line.has("read-only")) return STARTS_HOSTS;
  const places = line.words.filter((word) => word !== file && word !== port);
  // A file stands for the result in its folder.
  const folders = places.map((place) =>
    attempt(() => isFile(place)) ? dirname(Deno.realPathSync(place)) : place
  );
  // The page is written beside its place first.
  const out = file && dirname(file);
  return {
    ...READS,
    read: places.length === 0 || paths(...places, ...folders, out),
    write: paths(out),
    net: !line.has("export") && listeningOn(port ?? 0),
  };
}
