// Colours Java, and other languages that look enough like it.

import { html } from "./dom.js";

/** @typedef {{ kind: string | undefined, text: string }} Token */

const KEYWORDS = `abstract assert boolean break byte case catch char class continue default do double
  else enum extends false final finally float for if implements import instanceof int interface long
  native new null package private protected public record return short static super switch
  synchronized this throw throws transient true try var void volatile while yield`;

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<string>"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
    String.raw`(?<keyword>(?:${KEYWORDS.split(/\s+/).join("|")})(?![\w$])|@\w+)`,
    String.raw`(?<number>\d[\w.]*)`,
    String.raw`[\w$]+|\s+|[^]`,
  ].join("|"),
  "g",
);

/** @type {WeakMap<string[], Token[][]>} */
const tokensOfFiles = new WeakMap();

/**
 * @param {string[]} lines A whole file, since a comment may begin on an earlier line.
 * @param {number} index
 */
export function colouredLine(lines, index) {
  const tokens = tokensOfFiles.get(lines) ?? tokenize(lines);
  tokensOfFiles.set(lines, tokens);
  return (tokens[index] ?? []).map(({ kind, text }) =>
    kind ? html("span", { class: kind }, text) : text,
  );
}

/** @param {string[]} lines */
function tokenize(lines) {
  /** @type {Token[][]} */
  const tokens = [[]];
  for (const { 0: whole, groups = {} } of lines.join("\n").matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    whole.split("\n").forEach((text, position) => {
      if (position > 0) tokens.push([]);
      const line = tokens[tokens.length - 1];
      const last = line.at(-1);
      if (last && last.kind === kind) last.text += text;
      else line.push({ kind, text });
    });
  }
  return tokens;
}
