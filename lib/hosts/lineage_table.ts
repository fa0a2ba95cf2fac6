import { claudeLineage } from "./claude/lineage.ts";
import { codexLineage } from "./codex/lineage.ts";
import { cursorLineage } from "./cursor/lineage.ts";
import type { ProbeHost } from "./event_families.ts";
import type { LineageRules } from "./lineage.ts";

export const LINEAGE_RULES: Readonly<Record<ProbeHost, LineageRules>> = {
  claude: claudeLineage,
  codex: codexLineage,
  cursor: cursorLineage,
};
