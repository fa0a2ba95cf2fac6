// Claude Code's hook events, as of 2.1.358.

export interface EventRule {
  /** The payload field that matchers are tested against. Without one, a matcher is ignored. */
  subject?: string;
  /** Every value of the subject, where the host has a closed list. The usual one comes first. */
  values?: readonly string[];
  /** Whether exit code 2 is an answer, and not an error. */
  blocks?: true;
  /** Whether plain stdout goes to the model. */
  plainContext?: true;
  /** The keys that `hookSpecificOutput` takes. */
  keys?: readonly string[];
  /** Set where `additionalContext` is accepted but no model request follows. */
  noContext?: true;
}

const CONTEXT = ["additionalContext"];
const PERMISSION = ["permissionDecision", "permissionDecisionReason"];
const TOOL = "tool_name";

export const EVENTS: Readonly<Record<string, EventRule>> = {
  SessionStart: {
    subject: "source",
    values: ["startup", "compact", "clear", "resume", "fork"],
    plainContext: true,
    keys: [...CONTEXT, "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"],
  },
  SessionEnd: {
    subject: "reason",
    values: ["other", "clear", "prompt_input_exit", "logout", "resume"],
  },
  Setup: { subject: "trigger", values: ["init", "maintenance"], keys: CONTEXT },
  InstructionsLoaded: {
    subject: "load_reason",
    values: ["session_start", "compact", "nested_traversal", "path_glob_match", "include"],
  },
  UserPromptSubmit: {
    blocks: true,
    plainContext: true,
    keys: [...CONTEXT, "sessionTitle", "suppressOriginalPrompt"],
  },
  UserPromptExpansion: {
    subject: "command_name",
    blocks: true,
    plainContext: true,
    keys: [...CONTEXT, "suppressOriginalPrompt"],
  },
  PreToolUse: { subject: TOOL, blocks: true, keys: [...CONTEXT, ...PERMISSION, "updatedInput"] },
  PostToolUse: {
    subject: TOOL,
    blocks: true,
    keys: [...CONTEXT, "classifierContext", "updatedToolOutput", "updatedMCPToolOutput"],
  },
  PostToolUseFailure: { subject: TOOL, blocks: true, keys: CONTEXT },
  PostToolBatch: { blocks: true, keys: CONTEXT },
  PermissionRequest: { subject: TOOL, keys: ["decision"] },
  PermissionDenied: { subject: TOOL, keys: ["retry"] },
  PreSkillShellCommand: { subject: TOOL, blocks: true, keys: [...PERMISSION, "updatedInput"] },
  MessageDisplay: { keys: ["displayContent"] },
  Stop: { blocks: true, keys: CONTEXT },
  StopFailure: {
    subject: "error",
    values: [
      "server_error",
      "rate_limit",
      "overloaded",
      "authentication_failed",
      "oauth_org_not_allowed",
      "account_on_hold",
      "verification_required",
      "billing_error",
      "invalid_request",
      "model_not_found",
      "max_output_tokens",
      "cloud_credential_error",
      "unknown",
    ],
  },
  Interrupt: { subject: "source", values: ["user", "session", "system"] },
  SubagentStart: { subject: "agent_type", keys: CONTEXT },
  SubagentStop: { subject: "agent_type", blocks: true, keys: CONTEXT },
  PreCompact: { subject: "trigger", values: ["manual", "auto"], blocks: true },
  PostCompact: { subject: "trigger", values: ["manual", "auto"] },
  PreModelSwitch: { subject: "to_model", blocks: true, keys: PERMISSION },
  PostModelSwitch: { subject: "to_model", keys: CONTEXT },
  Elicitation: { subject: "mcp_server_name", blocks: true, keys: ["action", "content"] },
  ElicitationResult: { subject: "mcp_server_name", blocks: true, keys: ["action", "content"] },
  Notification: { subject: "notification_type", keys: CONTEXT, noContext: true },
  TaskCreated: { blocks: true },
  TaskCompleted: { blocks: true },
  TeammateIdle: { blocks: true },
  ConfigChange: {
    subject: "source",
    values: ["local_settings", "project_settings", "user_settings", "policy_settings", "skills"],
    blocks: true,
  },
  CwdChanged: { keys: ["watchPaths"] },
  FileChanged: { subject: "file_path", keys: ["watchPaths"] },
  DirectoryAdded: { subject: "source", values: ["slash_command", "register_repo_root"] },
  WorktreeCreate: { keys: ["worktreePath"] },
  WorktreeRemove: {},
};

export function ruleOf(event: string): EventRule | undefined {
  return Object.hasOwn(EVENTS, event) ? EVENTS[event] : undefined;
}

export function isToolEvent(event: string): boolean {
  return ruleOf(event)?.subject === TOOL;
}
