import { expect, test } from "vitest";
import { patternOf, piecesOf, withoutAnsi } from "../../src/logs/ansi";

const E = "\u001b[";

test("named, indexed and true colours", () => {
  const pieces = piecesOf(`${E}1;31ma${E}0mb${E}38;5;208mc${E}0m${E}48;2;1;2;3md`);
  expect(pieces).toMatchObject([
    { text: "a", colour: "var(--ansi-red)", decorations: ["bold"] },
    { text: "b", colour: undefined, decorations: [] },
    { text: "c", colour: "rgb(255, 135, 0)" },
    { text: "d", background: "rgb(1, 2, 3)" },
  ]);
});

test("cursor movements are dropped, and markup is left as it is", () => {
  expect(withoutAnsi(`${E}2K${E}1A<b>&amp;${E}32m</b>`)).toBe("<b>&amp;</b>");
});

test("a match may span colours, and touch the next match", () => {
  const pieces = piecesOf(`xa${E}31mbABy`, patternOf("ab"));
  expect(pieces.map(({ text, found }) => (found ? `[${text}]` : text)).join("")).toBe("x[a][b][AB]y");
});

test("a search is no regular expression", () => {
  expect("a.c (x) abc \\d".match(patternOf("a.c ("))).toEqual(["a.c ("]);
  expect("7".match(patternOf("\\d"))).toBeNull();
});
