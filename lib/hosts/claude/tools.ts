// Claude Code's built-in tools, as of 2.1.358. The tools of a session are added to these.
import type { JsonObject } from "../../base/json.ts";

export const BUILT_IN_TOOLS: readonly string[] = `
  Bash Write Edit Read Agent Skill Glob Grep ToolSearch WebFetch WebSearch NotebookEdit TodoWrite
  Artifact AskUserQuestion CronCreate CronDelete CronList EndConversation EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree ListAgents ListMcpResourcesTool LSP Monitor PowerShell
  PushNotification ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage
  SendUserFile ShareOnboardingGuide StructuredOutput TaskCreate TaskGet TaskList TaskOutput TaskStop
  TaskUpdate WaitForMcpServers Workflow`.trim().split(/\s+/);

export const BUILT_IN_AGENTS: readonly string[] = ["general-purpose", "Explore", "Plan"];

/** The name under which the model calls an MCP tool. */
export function mcpToolName(server: string, tool: string): string {
  const clean = (name: string): string => name.replace(/[^\w-]/g, "_");
  return `mcp__${clean(server)}__${clean(tool)}`;
}

/** Typical arguments and result of a tool. `file` exists; `detail` is a command or a URL. */
export function typicalCall(
  tool: string,
  file: string,
  detail?: string,
): { input: JsonObject; response: unknown } {
  switch (tool) {
    case "Bash":
    case "PowerShell":
    case "Monitor":
      return {
        input: { command: detail ?? "echo hello", description: "Run a command" },
        response: { stdout: "", stderr: "", interrupted: false, isImage: false },
      };
    case "Write":
      return {
        input: { file_path: file, content: "hello\n" },
        response: { type: "create", filePath: file, content: "hello\n" },
      };
    case "Edit":
      return {
        input: { file_path: file, old_string: "hi", new_string: "hello", replace_all: false },
        response: { filePath: file, oldString: "hi", newString: "hello" },
      };
    case "Read":
      return {
        input: { file_path: file },
        response: { type: "text", file: { filePath: file, content: "hello\n", numLines: 1 } },
      };
    case "NotebookEdit":
      return { input: { notebook_path: file, new_source: "print(1)" }, response: {} };
    case "Glob":
    case "Grep":
      return { input: { pattern: "hello" }, response: { filenames: [], numFiles: 0 } };
    case "WebFetch": {
      const url = `https://${detail?.replace(/^domain:/, "") ?? "example.invalid"}/`;
      return { input: { url, prompt: "Summarise it" }, response: { url, code: 200, result: "" } };
    }
    case "WebSearch":
      return { input: { query: "hello" }, response: { query: "hello", results: [] } };
    case "Agent":
      return {
        input: { description: "Help", prompt: "Help", subagent_type: detail ?? "general-purpose" },
        response: { status: "completed", content: [{ type: "text", text: "Done." }] },
      };
    case "Skill":
      return { input: { skill: detail ?? "example" }, response: { success: true } };
    case "TodoWrite":
      return {
        input: { todos: [{ content: "Tidy", status: "pending", activeForm: "Tidying" }] },
        response: {},
      };
    case "ExitPlanMode":
      return { input: { plan: "1. Tidy the notes." }, response: {} };
    case "AskUserQuestion": {
      const options = ["Yes", "No"].map((label) => ({ label, description: label }));
      const questions = [{ question: "Go on?", header: "Next", options, multiSelect: false }];
      return { input: { questions }, response: { questions, answers: { "Go on?": "Yes" } } };
    }
    default:
      return { input: {}, response: tool.startsWith("mcp__") ? "Done." : {} };
  }
}

/** A command or path that a permission rule's pattern takes. */
export function exampleOf(tool: string, pattern: string): string {
  if (!isFileTool(tool)) return pattern.replace(/[: ]\*$/, "").replaceAll("*", "example");
  return pattern.replace(/^[~./]*\//, "").replace(/\*\*\/|\.\.\//g, "").replace(/\*+|\?/g, "x")
    .replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/\/$/, "/x") || "x";
}

export function isFileTool(tool: string): boolean {
  return ["Read", "Write", "Edit", "NotebookEdit"].includes(tool);
}
