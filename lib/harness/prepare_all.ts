import { LabError } from "../base/lab_error.ts";
import { unique } from "../base/text.ts";
import type { HostProgram } from "../hosts/host.ts";
import { locateHost } from "../hosts/locate.ts";
import { hostsOfPlugin, parseHost } from "../hosts/table.ts";
import { checkOptionsDeclared, type Conditions, prepare, type Setup } from "../run/setup.ts";

/** One setup for each plugin on each of its hosts, with any given plugin that it depends on. */
export async function prepareAll(
  dirs: readonly string[],
  options: Conditions & { hosts?: readonly string[] },
): Promise<Setup[]> {
  const asked = unique(options.hosts ?? []);
  const choices = asked.map(parseHost);
  if (unique(choices.map(({ host }) => host)).length < choices.length) {
    throw new LabError("Cannot test two versions of one host at once", "Run lab test for each");
  }
  const pairs = dirs.flatMap((dir) => {
    const own = hostsOfPlugin(dir).map(({ id }) => id);
    return (asked.length > 0 ? asked : own).map((name) => ({ dir, name }));
  });
  const programs = new Map<string, HostProgram>();
  const setups: Setup[] = [];
  for (const { dir, name } of pairs) {
    const program = programs.get(name) ?? await locateHost(parseHost(name), options.signal);
    programs.set(name, program);
    setups.push(prepare(program, [dir], options));
  }
  checkOptionsDeclared(options.options ?? {}, setups);
  return setups.map((setup) => {
    const needed = new Set(setup.plugins);
    const peers = setups.filter(({ program }) => program === setup.program).flatMap((s) =>
      s.plugins
    );
    for (const { dependencies } of needed) {
      for (const peer of peers) if (dependencies.includes(peer.name)) needed.add(peer);
    }
    return needed.size > 1 ? prepare(setup.program, [...needed].map((p) => p.dir), options) : setup;
  });
}
