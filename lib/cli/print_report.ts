import { count, excerpt, seconds } from "../base/text.ts";
import type { CheckResult, Status, TestReport } from "../harness/result.ts";
import type { Fact, Finding } from "../hosts/part.ts";
import { parseHost } from "../hosts/table.ts";
import { alignColumns, paint, print, printable, type Style } from "./terminal.ts";

const LOOKS: Record<Status, { mark: string; word: string; style: Style }> = {
  pass: { mark: "✓", word: "pass", style: "green" },
  fail: { mark: "✗", word: "FAIL", style: "red" },
  warn: { mark: "!", word: "WARN", style: "yellow" },
  skipped: { mark: "-", word: "SKIP", style: "dim" },
};

export function printReport(report: TestReport): void {
  const groups = Map.groupBy(report.results, ({ plugin, host }) => `${plugin}\0${host}`);
  for (const results of groups.values()) {
    const { plugin, host } = results[0]!;
    const where = `${parseHost(host).host.title} ${report.hosts[host]}`;
    print(paint("bold", plugin ? `${printable(plugin)} on ${where}` : where));
    print();
    print(table(results).map((line) => `  ${line}`).join("\n"));
    const cost = report.costs.find((cost) => cost.plugin === plugin && cost.host === host);
    if (cost) {
      const size = `${count(cost.chars, "character")}, about ${count(cost.tokens, "token")}`;
      print(`\n  It adds ${size}, to every request. lab cost shows where.`);
    }
    printFindings(results);
    print();
  }
  const { pass, fail, warn, skipped } = report.counts;
  const tally = [`${pass} passed`, `${fail} failed`, count(warn, "warning"), `${skipped} skipped`];
  print(`${paint(report.ok ? "green" : "red", tally.join(", "))} in ${seconds(report.durationMs)}`);
  if (report.evidence) print(`Evidence: ${printable(report.evidence)}`);
}

function table(results: readonly CheckResult[]): string[] {
  const name = ({ status, label, id }: CheckResult): string =>
    `${paint(LOOKS[status].style, LOOKS[status].mark)} ${
      printable(excerpt(label, 44)) + (/#\d+$/.exec(id)?.[0].replace("#", " #") ?? "")
    }`;
  const head = ["", "loaded", "ran", "reached", ""].map((title) => paint("dim", title));
  const parts = results.flatMap((result) => {
    if (!result.facts) return [];
    const { loaded, ran, reached } = result.facts;
    return [[name(result), cell(loaded), cell(ran), cell(reached), paint("dim", remark(result))]];
  });
  const others = results.filter((result) => !result.facts).map((result) => [
    name(result),
    paint("dim", result.status === "pass" ? printable(excerpt(result.message)) : ""),
  ]);
  return alignColumns([...parts.length > 0 ? [head] : [], ...parts, ...others]);
}

function cell({ status }: Fact): string {
  return paint(LOOKS[status].style, { pass: "yes", fail: "no", skipped: "-" }[status]);
}

function remark({ facts, status, replayed }: CheckResult): string {
  if (status === "fail" || status === "skipped") return replayed ? "replayed" : "";
  const notes = new Set(Object.values(facts ?? {}).flatMap((fact: Fact) => fact.note ?? []));
  return printable(excerpt([...notes].join("; "), 110));
}

/** Failures come last, nearest the prompt. Checks with the same findings share one block. */
function printFindings(results: readonly CheckResult[]): void {
  for (const status of ["skipped", "warn", "fail"] as const) {
    const same = Map.groupBy(results.filter((r) => r.status === status), (r) => r.message);
    for (const group of same.values()) {
      const { word, style } = LOOKS[status];
      print();
      for (const { id, file, waived } of group) {
        const place = file && !id.includes(file) ? ` (${file})` : "";
        const detail = paint("dim", printable(place + (waived ? " waived" : "")));
        print(`${paint(style, word)} ${paint("bold", printable(id))}${detail}`);
      }
      group[0]?.findings.forEach(printFinding);
    }
  }
}

function printFinding({ cause, stderr, fix }: Finding): void {
  const indent = (text: string, prefix: string): string => printable(text).replace(/^/gm, prefix);
  print(indent(cause, "  "));
  if (stderr) print(paint("dim", indent(stderr, "  │ ")));
  print(`  ${paint("bold", "Fix:")} ${printable(fix)}`);
}
