/** A longer text is sized by section. */
export const SPLIT_CHARS = 2000;
/** A shorter paragraph is taken to introduce the next one. */
const LEAD_IN_CHARS = 200;

/**
 * Cuts a long text at its headings, a long section into paragraphs, and a long paragraph into list
 * items. Hosts put unrelated lists under one heading, so headings alone would not do. The pieces
 * join to the text again.
 */
export function splitSections(text: string): string[] {
  return [atHeadings, atParagraphs, atItems].reduce(
    (pieces, cut) => pieces.flatMap((piece) => piece.length > SPLIT_CHARS ? cut(piece) : [piece]),
    [text],
  );
}

function atHeadings(text: string): string[] {
  let fenced = false;
  const starts: number[] = [];
  for (const { 0: mark, index } of text.matchAll(/^(?:```|#{1,6} )/gm)) {
    if (mark === "```") fenced = !fenced;
    else if (!fenced) starts.push(index);
  }
  return cutAt(text, starts, 1);
}

function atParagraphs(text: string): string[] {
  const starts = [...text.matchAll(/\n\r?\n(?=\S)/g)].map((gap) => gap.index + gap[0].length);
  return cutAt(text, starts, LEAD_IN_CHARS);
}

function atItems(text: string): string[] {
  const starts = [...text.matchAll(/^ ?(?:[-*]|\d+\.) /gm)].map((item) => item.index);
  return starts.length > 1 ? cutAt(text, starts, 1) : [text];
}

function cutAt(text: string, starts: readonly number[], shortest: number): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const start of starts) {
    if (text.slice(from, start).trim().length < shortest) continue;
    pieces.push(text.slice(from, start));
    from = start;
  }
  return [...pieces, text.slice(from)];
}
