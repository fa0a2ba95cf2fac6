// An MCP server with no dependencies, so that the example needs no install step.
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

const methods = {
  "initialize": ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
    instructions: "Search the notes before asking the user something twice.",
  }),
  "tools/list": () => ({
    tools: [{
      name: "find",
      description: "Finds the notes that hold a word",
      inputSchema: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
      annotations: { readOnlyHint: true },
    }],
  }),
  "tools/call": ({ arguments: { word } }) => {
    const notes = existsSync("NOTES.md") ? readFileSync("NOTES.md", "utf8").split("\n") : [];
    const text = notes.filter((note) => note.includes(word)).join("\n") || "No note matches.";
    return { content: [{ type: "text", text }] };
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = Object.hasOwn(methods, method)
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});
