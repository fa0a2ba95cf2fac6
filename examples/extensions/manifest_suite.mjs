// A global suite. In the manifest:
//   "globalSuites": [{ "name": "manifest", "module": "examples/extensions/manifest_suite.mjs" }]
// lab answers the imports that end in harness/lib/, so those files need not exist.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ALL_PLUGIN_NAMES, PLUGINS, pluginSourceInfo } from "../../harness/lib/env.mjs";
import { assert, assertDeepEqual, Suite } from "../../harness/lib/suite.mjs";

export async function run({ tier = "validate", name }) {
  const suite = new Suite(name, { tier });
  for (const plugin of ALL_PLUGIN_NAMES) {
    const id = `${plugin}.ready-to-ship`;
    if (!pluginSourceInfo(plugin).built) {
      suite.skip(id, "This run did not build the plugin");
      continue;
    }
    await suite.test(id, () => {
      const { packageDir, entry } = PLUGINS[plugin];
      const files = readdirSync(packageDir);
      assert(files.length > 0, "the package holds files");
      assert(!entry || existsSync(join(packageDir, entry)), `the entry ${entry} exists`);
      assertDeepEqual(files.filter((file) => file === ".env"), [], "no private settings ship");
      return { files: files.length };
    });
  }
  return suite.summary();
}
