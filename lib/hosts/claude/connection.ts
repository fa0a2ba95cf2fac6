import { asObject, asString, isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import { seconds, tail } from "../../base/text.ts";
import { poll, within } from "../../base/wait.ts";
import type { Child } from "../../sandbox/child.ts";
import type { Stage } from "../host.ts";

/** However lively the host is, no wait lasts more than this many time-outs. */
const PATIENCE = 10;

/** The host hung or died. What was observed until then still counts. */
export class SessionFailure extends Error {
  /** When lab gave up on a host that was still alive. */
  readonly gaveUpAt: number | undefined;

  constructor(message: string, { hung }: { hung: boolean }) {
    super(message);
    this.gaveUpAt = hung ? Date.now() : undefined;
  }
}

/** One Claude Code process, spoken to in the stream-json protocol that its SDK uses. */
export class Connection {
  /** Everything that the host printed, each with lab's `received_at`. */
  readonly events: JsonObject[] = [];
  readonly #child: Child;
  readonly #stage: Stage;
  #news = Promise.withResolvers<void>();
  #requests = 0;
  /** Whether to let permission hooks finish before the stand-in user says yes. */
  readonly #hooksAnswerFirst: boolean;

  constructor(stage: Stage, args: string[], env: Record<string, string>, hooksFirst: boolean) {
    this.#stage = stage;
    this.#hooksAnswerFirst = hooksFirst;
    this.#child = stage.sandbox.start(stage.program.path, args, {
      env,
      interactive: true,
      onLine: (line) => this.#receive(line),
    });
    this.#child.ended.then(() => this.#news.resolve());
  }

  get stderr(): string {
    return this.#child.stderr;
  }

  send(message: JsonObject): void {
    this.#child.write(`${JSON.stringify(message)}\n`);
  }

  /** Sends a control request and gives its id. */
  post(request: JsonObject): string {
    const id = `lab-${++this.#requests}`;
    this.send({ type: "control_request", request_id: id, request });
    return id;
  }

  /** Sends a control request. Gives `undefined` if this version of the host does not know it. */
  async ask(request: JsonObject): Promise<JsonObject | undefined> {
    const id = this.post(request);
    const answer = (): JsonObject | undefined =>
      this.events.map((event) => asObject(event.response)).findLast((r) => r.request_id === id);
    await this.until(() => answer() !== undefined, "while starting");
    return answer()?.subtype === "success" ? asObject(answer()?.response) : undefined;
  }

  /** Waits for `done`, as long as the host shows signs of life. `when` ends the failure's text. */
  async until(done: () => boolean, when: string): Promise<void> {
    const { timeoutMs, signal } = this.#stage;
    const deadline = performance.now() + timeoutMs * PATIENCE;
    while (!done()) {
      const { status } = this.#child;
      if (status) {
        const how = status.signal ? `was killed by ${status.signal}` : `exited ${status.code}`;
        throw new SessionFailure(`Claude Code ${how} ${when}\n${tail(this.stderr)}`.trim(), {
          hung: false,
        });
      }
      if (performance.now() > deadline) {
        throw new SessionFailure(`No end after ${seconds(timeoutMs * PATIENCE)} ${when}`, {
          hung: true,
        });
      }
      this.#news = Promise.withResolvers();
      if (await within(this.#news.promise, timeoutMs, signal) !== undefined) {
        throw new SessionFailure(`Claude Code was silent for ${seconds(timeoutMs)} ${when}`, {
          hung: true,
        });
      }
    }
  }

  /** The hooks that have started and not ended. */
  openHooks(): JsonObject[] {
    const ended = new Set(
      this.events.filter((event) => event.subtype === "hook_response").map((e) => e.hook_id),
    );
    return this.events.filter((e) => e.subtype === "hook_started" && !ended.has(e.hook_id));
  }

  /** Ends the session as a user would, which fires SessionEnd. True if the host then exited. */
  async close(): Promise<boolean> {
    this.#child.closeInput();
    return await this.#child.finish(this.#stage.timeoutMs, this.#stage.signal);
  }

  async stop(): Promise<void> {
    await this.#child.stop();
  }

  #receive(line: string): void {
    const event = tryParseJson(line);
    if (!isObject(event)) return;
    this.events.push({ ...event, received_at: Date.now() });
    if (event.type === "control_request") this.#answer(event);
    // A hook that hangs is reported as progress every second.
    if (event.subtype !== "hook_progress" && event.type !== "tool_progress") this.#news.resolve();
  }

  async #answer(event: JsonObject): Promise<void> {
    const request = asObject(event.request);
    let response: JsonObject = {};
    if (request.subtype === "elicitation") response = { action: "cancel" };
    if (request.subtype === "can_use_tool") {
      response = { behavior: "allow", updatedInput: request.input };
      if (this.#hooksAnswerFirst) await this.#permissionHooksDone(this.events.length);
    }
    this.send({
      type: "control_response",
      response: { subtype: "success", request_id: asString(event.request_id), response },
    });
  }

  /** The host asks the user and runs PermissionRequest hooks at once; the first answer counts. */
  async #permissionHooksDone(from: number): Promise<void> {
    const gone = (): boolean => this.#child.status !== undefined;
    const observed = (): boolean =>
      this.events.slice(from).some((event) =>
        asObject(asObject(event.request).input).hook_event_name === "PermissionRequest"
      );
    const running = (): boolean =>
      this.openHooks().some((hook) => hook.hook_event === "PermissionRequest");
    await poll(() => gone() || observed(), 1000);
    // A control request makes a round trip, after which the host has reported what it started.
    const settle = async (): Promise<void> => {
      const id = this.post({ subtype: "mcp_status" });
      const back = (): boolean => this.events.some((e) => asObject(e.response).request_id === id);
      await poll(() => gone() || back(), 1000);
    };
    await settle();
    await poll(() => gone() || !running(), this.#stage.timeoutMs * 2);
    await settle();
  }
}
