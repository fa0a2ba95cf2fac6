// Reads what `deno compile` put in a program, and compares it with the checkout.
// The layout is that of serialize_binary_data_section in Deno's cli/standalone/binary.rs.
import { Buffer } from "node:buffer";
import { dirname, join, relative } from "../lib/deps/path.ts";
import { fileURLToPath } from "../lib/deps/url.ts";
import { LabError } from "../lib/base/lab_error.ts";
import { deno, REPO } from "./release_files.ts";

const MAGIC = "d3n0l4nd";
const PACKAGES = ".deno_compile_node_modules/localhost";
/** A file named like this is needed at run time, but is in no graph, so Deno leaves it out. */
const BESIDE_SOURCE =
  /new URL\(\s*"([^"]+)",\s*import\.meta\.url|import\.meta\.resolve\("(\.[^"]+)"/g;

interface Entry {
  Dir?: { n: string; e: Entry[] };
  File?: { n: string; o: [offset: number, length: number] };
}

interface Graph {
  roots: string[];
  modules: { specifier: string; dependencies?: { code?: { specifier?: string } }[] }[];
  npmPackages: Record<string, { name: string; version: string; dependencies: string[] }>;
}

/** The files in a compiled program, by path. */
function embeddedFiles(program: Uint8Array): Map<string, Buffer> {
  const bytes = Buffer.from(program.buffer, program.byteOffset, program.length);
  const start = sectionStart(bytes);
  const index = bytes.indexOf('[{"Dir":{"n":"', start);
  if (start === -1 || index === -1) {
    throw new LabError(
      "Cannot find the list of files in the compiled program",
      "If Deno changed its layout, adapt scripts/embedded_files.ts",
    );
  }
  const end = index + Number(bytes.readBigUInt64LE(index - 8));
  const data = bytes.subarray(end + 8);
  const flatten = (entries: Entry[], prefix: string): [string, Buffer][] =>
    entries.flatMap(({ Dir, File }): [string, Buffer][] => {
      if (Dir) return flatten(Dir.e, `${prefix}${Dir.n}/`);
      return File ? [[prefix + File.n, data.subarray(File.o[0], File.o[0] + File.o[1])]] : [];
    });
  return new Map(flatten(JSON.parse(bytes.toString("utf8", index, end)), ""));
}

/** The runtime holds the magic word too, but no metadata after it. */
function sectionStart(bytes: Buffer): number {
  for (let at = bytes.indexOf(MAGIC); at !== -1; at = bytes.indexOf(MAGIC, at + 1)) {
    if (bytes.toString("latin1", at + 16, at + 23) === '{"argv"') return at;
  }
  return -1;
}

/** Throws unless a program holds every module, asset and package that main.ts can come to load. */
export async function checkEmbedded(program: string, root = REPO): Promise<string> {
  const embedded = embeddedFiles(await Deno.readFile(program));
  const { files, packages } = await neededBy(join(root, "main.ts"));
  const faults = [
    ...files.flatMap((file) => {
      const name = relative(root, file).replaceAll("\\", "/");
      const content = embedded.get(name);
      if (!content) return `${name} is missing`;
      return content.equals(Deno.readFileSync(file)) ? [] : `${name} differs from the checkout's`;
    }),
    ...packages.filter((folder) => !embedded.has(`${PACKAGES}/${folder}/package.json`))
      .map((folder) => `the package ${folder} is missing`),
  ];
  if (faults.length === 0) return `${files.length} files and ${packages.length} packages embedded`;
  throw new LabError(
    `The compiled program is incomplete (${faults.length}):\n  ${faults.slice(0, 10).join("\n  ")}`,
    'Import each by a literal path, an asset with { type: "text" }. After an edit, build again',
  );
}

async function neededBy(entry: string): Promise<{ files: string[]; packages: string[] }> {
  const { ok, stdout, stderr } = await deno(["info", "--json", entry]);
  if (!ok) throw new LabError(`Cannot list lab's modules:\n${stderr}`, "Run: deno task check");
  const graph: Graph = JSON.parse(stdout);
  const modules = new Map(graph.modules.map((module) => [module.specifier, module]));
  // Both sets grow while they are walked. Imports of types alone have no `code`.
  const reached = new Set(graph.roots);
  for (const specifier of reached) {
    for (const { code } of modules.get(specifier)?.dependencies ?? []) {
      if (code?.specifier) reached.add(code.specifier);
    }
  }
  const ids = new Set(
    Object.entries(graph.npmPackages).filter(([, { name, version }]) =>
      [...reached].some((specifier) => `${specifier}/`.startsWith(`npm:${name}@${version}/`))
    ).map(([id]) => id),
  );
  for (const id of ids) graph.npmPackages[id]?.dependencies.forEach((other) => ids.add(other));

  const imported = [...reached].filter((url) => url.startsWith("file:"))
    .map((url) => fileURLToPath(url));
  const named = imported.filter((file) => file.endsWith(".ts")).flatMap((file) =>
    [...Deno.readTextFileSync(file).matchAll(BESIDE_SOURCE)]
      .map(([, url, resolved]) => join(dirname(file), url ?? resolved ?? ""))
  );
  return {
    files: [...new Set([...imported, ...named])],
    packages: [...ids].map((id) => {
      const { name, version } = graph.npmPackages[id]!;
      return `${name}/${version}`;
    }),
  };
}
