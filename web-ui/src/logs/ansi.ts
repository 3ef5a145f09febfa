import Anser from "anser";

const ESCAPE = "\u001b";

/** A run of a line's text with one look. */
export interface Piece {
  text: string;
  colour?: string;
  background?: string;
  decorations: string[];
  found: boolean;
}

export function withoutAnsi(text: string): string {
  return text.includes(ESCAPE)
    ? styled(text)
        .map((piece) => piece.text)
        .join("")
    : text;
}

/** Finds a text as it was typed, in any case. */
export function patternOf(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
}

/** Cuts a line wherever its colour changes, and around what is searched for. */
export function piecesOf(text: string, pattern?: RegExp): Piece[] {
  const pieces = styled(text);
  if (!pattern) {
    return pieces;
  }
  const plain = pieces.map((piece) => piece.text).join("");
  const edges = [...plain.matchAll(pattern)].flatMap((match) => [match.index, match.index + match[0].length]);
  let at = 0;
  let passed = 0;
  return pieces.flatMap((piece) => {
    const end = at + piece.text.length;
    const parts: Piece[] = [];
    while (at < end) {
      while ((edges[passed] ?? end) <= at) {
        passed++;
      }
      const stop = Math.min(edges[passed] ?? end, end);
      parts.push({ ...piece, text: plain.slice(at, stop), found: passed % 2 === 1 });
      at = stop;
    }
    return parts;
  });
}

function styled(text: string): Piece[] {
  if (!text.includes(ESCAPE)) {
    return [{ text, decorations: [], found: false }];
  }
  const exact = Anser.ansiToJson(text, { remove_empty: true });
  return Anser.ansiToJson(text, { remove_empty: true, use_classes: true }).map((named, index) => ({
    text: named.content,
    colour: colourOf(named.fg, exact[index]?.fg),
    background: colourOf(named.bg, exact[index]?.bg),
    decorations: named.decorations,
    found: false,
  }));
}

/** The named colours are our own shades, which can be read on the log's background. */
function colourOf(name: string | null, rgb?: string): string | undefined {
  const basic = name?.match(/^ansi-(?:bright-)?(black|red|green|yellow|blue|magenta|cyan|white)$/);
  return basic ? `var(--ansi-${basic[1]})` : rgb ? `rgb(${rgb})` : undefined;
}
