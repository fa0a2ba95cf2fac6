// One record of a probe log, opened.

/** JSON leaves the characters that reorder or hide text as they are. */
function visible(text) {
  return text.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function jsonFigure(title, value) {
  const text = visible(JSON.stringify(value, null, 2) ?? "");
  const caption = element("figcaption", {}, title);
  return element("figure", {}, caption, element("pre", { tabindex: 0 }, text));
}

/** `ancestry` names the record's conversation and those above it, the root first. */
// deno-lint-ignore no-unused-vars
function drawRecord(record, { line, ancestry, replayAs }) {
  const { kind, event: { native, canonical }, request: { lineage, host, invocation } } = record;
  const code = (text) => text && element("code", {}, visible(String(text)));
  const basis = {
    exact: "exact: the host stated every link",
    inferred: "inferred: a link follows from the order of events",
  };
  const place = lineage.state === "available"
    ? [
      ["Lineage", `${ancestry.join(" › ")}, depth ${lineage.depth}`],
      ["Basis", basis[lineage.basis]],
      ["Conversation", code(lineage.conversation)],
      ["Parent", code(lineage.parent)],
      ["Root", lineage.depth > 1 && code(lineage.root)],
    ]
    : [["Lineage", `unavailable. ${visible(lineage.reason)}`]];
  const rows = [
    ...place,
    ["Host", visible([host.name, host.version].filter(Boolean).join(" "))],
    ["Family", code(canonical.event)],
    ["Server", code(invocation.server)],
    ["Seen", visible(`${canonical.observedAt}, line ${line}`)],
  ].filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  const replay = new URLSearchParams({ log: replayAs, line });
  const rest = { ...record, event: { canonical } };
  return element(
    "div",
    { class: "stack opened" },
    element("dl", { class: "fields" }, rows),
    jsonFigure("Raw envelope", native),
    element(
      "details",
      {},
      element("summary", { class: "muted" }, "Context, ids, process and environment"),
      jsonFigure("The rest of the record", rest),
    ),
    replayAs && kind === "hook" &&
      element("div", {}, element("a", { href: `workbench?${replay}` }, "Replay in the Workbench")),
  );
}
