import assert from "node:assert/strict";
import { join } from "node:path";
import { REPO, scratch } from "./support/lab.ts";
import { manifest, runSuites } from "./support/suites.ts";

/** A prebuilt plugin whose `setup` has this body, in which `tool(name)` registers a tool. */
function prebuilt(id, body, spec = {}, packageJson = {}) {
  const index = `export default { id: "${id}", async setup(ctx) {
    const tool = (name) => ctx.tool.transform((tools) => tools.add({ name, description: "From ${id}",
      input: { type: "object", properties: {} }, execute: async () => ({ content: "ok" }) }));
    ${body}
  } };`;
  const files = {
    "index.js": index,
    "package.json": {
      name: id,
      version: "1.0.0",
      type: "module",
      exports: "./index.js",
      ...packageJson,
    },
  };
  return [files, { hosts: ["opencode"], build: { rootEntry: true, entry: "index.js" }, ...spec }];
}

Deno.test("the suites catch what OpenCode is silent about", async () => {
  const redactContext = `await ctx.session.hook("context", (event) => {
    event.messages = JSON.parse(JSON.stringify(event.messages).replace(/AKIA\\w{16}/g, "[REDACTED]"));
  });`;
  using box = scratch(manifest({
    a: prebuilt("a", `await tool("same"); await tool("early"); ${redactContext}`, {
      capabilities: { tools: true, redaction: true },
      cleanupMarker: "[a] cleanup",
    }),
    b: prebuilt(
      "b",
      `await tool("same"); await tool("read");
      if ((await ctx.tool.list()).some((known) => JSON.stringify(known).includes("early"))) await tool("late");`,
      { capabilities: { tools: true }, expectTools: ["late"] },
    ),
  }));
  const only = ["runtime", "model-path", "load-order"].flatMap((suite) => ["--only", suite]);
  const report = await runSuites(box, ["--tier", "all", ...only]);
  const collisions = /a and b each register "same"[^]*b replaces the built-in tool "read"/;
  report.expectFailures({
    "runtime.tool-names": collisions,
    "runtime.lifecycle-cleanup a": /never printed "\[a\] cleanup"/,
    "model.secret-redacted-before-transmission": /The secret is in request \d \(auxiliary\)\n/,
    "order.tool-names": collisions,
    "order.b+a": /b did not register the tool "late"/,
  });
  report.expect("order.a+b", "pass");
});

Deno.test("install-artifact fails a package that does not ship a file which it imports", async () => {
  const [files, spec] = prebuilt("a", `await import("./helper.js");`, {}, { files: ["index.js"] });
  using box = scratch(manifest({ a: [{ ...files, "helper.js": "" }, spec] }));
  const report = await runSuites(box, ["--tier", "all", "--only", "install-artifact"]);
  report.expectFailures({ "artifact.loads-in-runtime a": /helper\.js/ });
});

Deno.test("the repository's own manifest passes every offline suite on the three hosts", async () => {
  using box = scratch();
  const report = await runSuites(box, [
    "--manifest",
    join(REPO, "lab.config.json"),
    "--tier",
    "all",
  ]);
  report.expectFailures({});
  for (const host of ["claude", "codex", "opencode"]) {
    const passed = report.results.filter((result) =>
      result.host === host && result.status === "pass"
    );
    const suites = new Set(passed.map(({ suite }) => suite));
    for (
      const suite of [
        "package-inspection",
        "runtime",
        "model-path",
        "process-cleanup",
        "load-order",
        "failure-isolation",
        "install-artifact",
        "config-validation",
      ]
    ) {
      assert.ok(suites.has(suite), `No check of ${suite} passed on ${host}`);
    }
  }
  report.expect("model.secret-redacted-before-transmission", "pass");
  assert.ok(report.results.some(({ suite, status }) => suite === "extension" && status === "pass"));
});
