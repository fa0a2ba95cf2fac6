import { asObject, asString, type JsonObject, valueAt } from "../base/json.ts";
import { excerpt } from "../base/text.ts";
import type { Block, RequestView, ToolDefinition } from "../wire/dialect.ts";
import { withBlockText, withoutBlock, withoutTool } from "./edit_body.ts";
import { splitSections } from "./sections.ts";

/** A tool, a block, or a section of a long block. */
export interface RequestPart {
  /** Such as `tool Bash` or `system[2] # Memory`. */
  name: string;
  /** What the model reads; for a tool, its JSON. */
  text: string;
  /** The tool or the whole block, as it stands in the request. */
  value: unknown;
  tool?: ToolDefinition;
  block?: Block;
  /** A copy of the request without this part. */
  without(): JsonObject;
}

/** The parts of a request, in the order in which a prompt cache sees them. */
export function requestParts(body: JsonObject, view: RequestView): RequestPart[] {
  return [
    ...view.tools.map((tool) => toolPart(body, tool)),
    ...view.blocks.flatMap((block) => blockParts(body, block)),
  ];
}

/** Whether the part is a tool that stays out of the prompt until the model loads it. */
export function isDeferred({ tool, value }: RequestPart): boolean {
  return tool !== undefined && asObject(value).defer_loading === true;
}

function toolPart(body: JsonObject, tool: ToolDefinition): RequestPart {
  const value = valueAt(body, tool.path);
  return {
    name: `tool ${tool.namespace ? `${tool.namespace}.` : ""}${tool.name}`,
    // A cache mark moves between requests, and the model does not read it.
    text: JSON.stringify({ ...asObject(value), cache_control: undefined }),
    value,
    tool,
    without: () => withoutTool(body, tool),
  };
}

function blockParts(body: JsonObject, block: Block): RequestPart[] {
  const value = valueAt(body, block.path);
  const type = asString(asObject(value).type);
  const isText = typeof value === "string" || typeof asObject(value).text === "string";
  const [field, ...below] = block.path;
  const place = `${field}${below.map((key) => typeof key === "number" ? `[${key}]` : "").join("")}`;
  const kind = field === "system" || field === "instructions" ? "" : isText ? block.role : type;
  const sections = isText || block.role === "tool" ? splitSections(block.text) : [block.text];
  return sections.map((text, index) => ({
    name: [place, kind, title(text)].filter(Boolean).join(" "),
    text,
    value,
    block,
    without: () =>
      sections.length === 1
        ? withoutBlock(body, block)
        : withBlockText(body, block, sections.toSpliced(index, 1).join("")),
  }));
}

/** The first line with words in it, passing over one that only opens a tag. */
function title(text: string): string {
  const lines = text.slice(0, 300).split("\n").filter((line) => line.trim());
  return excerpt(lines.find((line) => !/^\s*<[\w-]+>\s*$/.test(line)) ?? lines[0] ?? "", 60);
}
