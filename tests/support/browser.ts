// Drives pages in the machine's Chromium: LAB_BROWSER, or else the first one on PATH.
import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { isExecutable } from "../../lib/base/files.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
const executablePath = Deno.env.get("LAB_BROWSER") ||
  NAMES.flatMap((name) => folders.map((dir) => join(dir, name))).find(isExecutable);

/** Markup to plant in what a page shows. `assertSound` fails if a page took it for its own. */
export const PLANTED =
  "</pre></script><img data-planted src=x onerror=alert(1)><script data-planted>alert(2)</script>";

/**
 * A test whose function gets `(t, open)`; see `launch` for `open`. Without a browser it is skipped,
 * or fails if LAB_REQUIRE_BROWSER=1.
 */
export function browserTest(name, fn) {
  const ignore = !executablePath && Deno.env.get("LAB_REQUIRE_BROWSER") !== "1";
  Deno.test({
    name: ignore ? `${name} (skipped: no Chromium on PATH or in LAB_BROWSER)` : name,
    ignore,
    // Playwright keeps timers and pipes of its own.
    sanitizeOps: false,
    sanitizeResources: false,
    async fn(t) {
      // Steps go on from each other's pages, so each later one would wait out its time in vain.
      const step = async (name, run) => assert.ok(await t.step(name, run), `Stopped at: ${name}`);
      try {
        await using browser = await launch();
        await fn({ step }, browser.open);
      } catch (error) {
        // Deno prints neither half of an error that disposal has added to.
        throw error instanceof SuppressedError ? new AggregateError(causesOf(error)) : error;
      }
    },
  });
}

function causesOf(error) {
  return error instanceof SuppressedError
    ? [error.suppressed, error.error].flatMap(causesOf)
    : error;
}

/**
 * Starts the browser. `open(url, options)` gives a Playwright page, with the options of a context
 * such as `colorScheme` and `viewport`. Its `problems` are errors, policy violations and dialogs,
 * and its `fetched` are the addresses that it asked for.
 */
export async function launch() {
  assert.ok(executablePath, "Cannot find Chromium: install it, or name it in LAB_BROWSER");
  // deno-lint-ignore no-import-prefix
  const { chromium } = await import("npm:playwright-core@1.66.1");
  const home = Deno.makeTempDirSync({ prefix: "labtest-browser-" });
  const env = { PATH: Deno.env.get("PATH"), HOME: home };
  // Playwright would swallow a time limit's signal, and the test would fail on its ended server.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const browser = await chromium.launch({ executablePath, args: OFFLINE, env, ...signals });
  return {
    async open(url, options = {}) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
      page.setDefaultTimeout(60_000);
      const [problems, fetched] = [[], []];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
      page.on(
        "dialog",
        (dialog) => problems.push(`dialog ${dialog.message()}`) && dialog.dismiss(),
      );
      page.on("request", (request) => fetched.push(request.url()));
      await page.goto(String(url));
      return Object.assign(page, { problems, fetched });
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      // Chromium's helpers may outlive it for a moment, and still write there.
      await rm(home, { recursive: true, maxRetries: 5 });
    },
  };
}

/** Asserts that a page has had no error, holds no planted element, and fits its window. */
export async function assertSound(page) {
  assert.deepEqual(page.problems, []);
  assert.equal(await page.locator("[data-planted]").count(), 0);
  const spill = await page.evaluate("document.documentElement.scrollWidth - innerWidth");
  assert.ok(spill <= 0, `The page is ${spill} pixels wider than its window`);
}
