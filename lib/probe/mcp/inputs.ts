import { z } from "../../deps/zod.ts";
import { DEFAULT_LIMIT, MAX_LIMIT } from "../dump.ts";

/** Each tool's arguments. */
export const INPUTS = {
  dump: z.strictObject({
    conversation: z.string().min(1).optional()
      .describe("Only records with this conversation, session or subagent id"),
    full: z.boolean().default(false).describe("Whole records instead of summaries"),
    limit: z.int().min(1).max(MAX_LIMIT).default(DEFAULT_LIMIT).describe(
      "How many of the newest to return",
    ),
  }),
  reset: z.strictObject({}),
  slow: z.strictObject({
    holdMs: z.int().min(0).max(30_000).default(3000).describe("How long to wait"),
    tickMs: z.int().min(10).max(30_000).default(500).describe("How often to report progress"),
  }),
  probe: z.looseObject({ note: z.string().optional().describe("A label to find the record by") }),
} as const;
