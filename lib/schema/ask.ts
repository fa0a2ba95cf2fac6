// Lets Claude Code state its own schema: its /update-config skill puts it in the first request.
import { asObject, isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { LabError } from "../base/lab_error.ts";
import { seconds, tail } from "../base/text.ts";
import { TIMED_OUT, within } from "../base/wait.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { dialectAt } from "../wire/dialects.ts";
import { textOfRequest } from "../wire/dialect.ts";

const TIME_LIMIT_MS = 60_000;
const STATED = /Full Settings JSON Schema\s+```json\n(.*?)\n```$/ms;
const NEXT = "Give another release with --bundle FILE, or run: lab hosts install claude";

/** The schema that the Claude Code at `path` states, as it states it. */
export async function askHost(path: string, signal?: AbortSignal): Promise<JsonObject> {
  signal?.throwIfAborted();
  const stated = Promise.withResolvers<JsonObject>();
  let heard = false;
  await using model = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen(): void {} },
    async (request) => {
      const dialect = dialectAt(new URL(request.url).pathname);
      const body = tryParseJson(await request.text().catch(() => ""));
      if (!dialect || !isObject(body)) return new Response("Not found", { status: 404 });
      heard = true;
      const schema = tryParseJson(STATED.exec(textOfRequest(dialect.read(body)))?.[1] ?? "");
      if (isObject(schema) && Object.keys(asObject(schema.properties)).length > 0) {
        stated.resolve(
          schema,
        );
      }
      return dialect.error(400, "lab needs no answer");
    },
  );
  await using sandbox = new Sandbox({ avoid: [".claude"] });
  const child = sandbox.start(path, ["-p", "/update-config"], {
    env: {
      CLAUDE_CONFIG_DIR: sandbox.config,
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.addr.port}`,
      ANTHROPIC_API_KEY: "lab-made-up-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    },
  });
  const ended = child.ended.then(() => undefined);
  const schema = await within(Promise.race([stated.promise, ended]), TIME_LIMIT_MS, signal);
  if (schema && schema !== TIMED_OUT) return schema;
  const reason = heard
    ? "this release does not state it"
    : schema === TIMED_OUT
    ? `no request in ${seconds(TIME_LIMIT_MS)}`
    : tail(child.stderr || child.stdout, 3) || `it exited ${child.status?.code}`;
  throw new LabError(`Cannot ask "${path}" for its schema: ${reason}`, NEXT);
}
