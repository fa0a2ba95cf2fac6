// deno-lint-ignore-file no-import-prefix
// The vendors' own SDKs are the clients here, so the wire format is checked by code that is not ours.
import assert from "node:assert/strict";
import Anthropic from "npm:@anthropic-ai/sdk@1.25.0";
import { sampleInput } from "../lib/model/sample_input.ts";
import { MADE_UP_KEY, ScriptedModel } from "../lib/model/scripted_model.ts";

const translator = {
  identify: () => ({ kind: "main" }),
  translate: (step) => ({ call: () => ({ name: "run", input: { line: step.shell } }) }),
  housekeeping: () => ({ text: "" }),
};
const REQUEST = { model: "m", max_tokens: 10, messages: [{ role: "user", content: "Hello" }] };

function anthropic(model) {
  return new Anthropic({
    baseURL: `${model.url}/prefix`,
    apiKey: MADE_UP_KEY,
    authToken: null,
    maxRetries: 0,
  });
}

Deno.test("Messages: streams text and parallel tool calls, and takes their results", async () => {
  await using model = new ScriptedModel(translator);
  model.player.begin(0, [{ say: "Héllo" }, { parallel: [{ shell: "a" }, { shell: 'b "c"' }] }]);
  const first = await anthropic(model).messages.stream(REQUEST).finalMessage();
  assert.equal(first.stop_reason, "tool_use");
  assert.deepEqual(first.content.map((block) => block.text ?? block.input), [
    "Héllo",
    { line: "a" },
    { line: 'b "c"' },
  ]);

  const content = [{
    type: "tool_result",
    tool_use_id: first.content[2].id,
    content: "no",
    is_error: true,
  }];
  const second = await anthropic(model).messages.create({
    ...REQUEST,
    messages: [{ role: "user", content }],
  });
  assert.deepEqual([second.stop_reason, second.content], ["end_turn", [{
    type: "text",
    text: "Done.",
  }]]);
  assert.deepEqual(model.player.played.map((step) => step.result), [undefined, {
    text: "no",
    isError: true,
  }]);
});

Deno.test("Messages: counts tokens without playing a step", async () => {
  await using model = new ScriptedModel(translator);
  const count = (system) => anthropic(model).messages.countTokens({ ...REQUEST, system });
  const [short, long] = await Promise.all([count("x"), count("x".repeat(301))]);
  assert.equal(long.input_tokens - short.input_tokens, 100);
  assert.deepEqual(model.requests, []);
});

Deno.test("Messages: answers with a scripted error until the next turn", async () => {
  await using model = new ScriptedModel(translator);
  model.player.begin(0, [{ error: 429, message: "Slow down" }]);
  await assert.rejects(anthropic(model).messages.create(REQUEST), Anthropic.RateLimitError);
  await assert.rejects(anthropic(model).messages.create(REQUEST), /Slow down/);
  model.player.begin(1);
  assert.equal((await anthropic(model).messages.create(REQUEST)).stop_reason, "end_turn");
});

Deno.test("sampleInput() fills in what a schema requires, and no more", () => {
  const properties = {
    word: { type: "string", minLength: 9 },
    size: { type: "integer", minimum: 5 },
    mode: { enum: ["fast", "slow"] },
    links: { type: "array", minItems: 1, items: { $ref: "#/$defs/link" } },
    extra: { type: "string" },
  };
  const $defs = { link: { type: "string", format: "uri" } };
  assert.deepEqual(
    sampleInput({ type: "object", properties, $defs, required: ["word", "size", "mode", "links"] }),
    {
      word: "examplexx",
      size: 5,
      mode: "fast",
      links: ["https://example.invalid/"],
    },
  );
});
