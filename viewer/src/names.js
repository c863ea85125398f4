// Shows a name that may not fit so that it loses its least telling part first.

import { html } from "./dom.js";

/** The numbers that tell threads, elements and lines apart, as in `pool-1-thread-12`. */
const LAST_NUMBERS = /(\d+\D{1,8})?([-:#[]?\d+\D{0,2})$/;
const LONGEST_VALUE = 16;
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff00-\uff60\p{Emoji_Presentation}]/u;

/**
 * The package goes first, and then the outer classes and the class. The method stays.
 * @param {string} target
 */
export function testName(target) {
  const [packageName, className, method] = partsOfTest(target);
  const parts = [packageName, ...cutAfterLast(className, /\$/g), ...partsByNumbers(method)];
  return squeezable(parts, packageName && "from-left package");
}

/** @param {string} target */
export function partsOfTest(target) {
  const [type] = target.split("#", 1);
  return [...cutAfterLast(type, /\./g), target.slice(type.length)];
}

/**
 * Of a thread's name, or a place such as `Bank.java:12`.
 * @param {string} name
 */
export function numberedName(name) {
  return squeezable(partsByNumbers(name));
}

/**
 * Of `Bank.transfer`, the class goes first.
 * @param {string} name
 */
export function memberName(name) {
  const [holder, member] = cutAfterLast(name, /\./g);
  return squeezable([holder, ...partsByNumbers(member)]);
}

/**
 * Of `Bank.total = 12`, the value stays.
 * @param {string} effect
 */
export function effectName(effect) {
  const start = effect.lastIndexOf(" = ");
  if (start < 0 || effect.length - start > LONGEST_VALUE) return numberedName(effect);
  return squeezable([effect.slice(0, start), effect.slice(start)], "from-left");
}

/** @param {string} path */
export function fileName(path) {
  return squeezable(cutAfterLast(path, /[/\\]/g), "from-left");
}

/**
 * For where CSS cannot measure: it drops the middle, so that so many columns are left.
 * @param {string} text
 * @param {number} columns
 */
export function shortened(text, columns) {
  if (columnsOf(text) <= columns) return text;
  const [characters, numbers] = [[...text], LAST_NUMBERS.exec(text)?.[0].length ?? 0];
  const kept = Math.min(Math.max(numbers, Math.ceil(columns / 3)), Math.floor(columns / 2));
  const end = characters.splice(-kept).join("");
  characters.length = Math.min(characters.length, columns);
  while (characters.length > 0 && columnsOf(characters.join("") + end) >= columns) characters.pop();
  return `${characters.join("")}…${end}`;
}

/**
 * In a monospaced font.
 * @param {string} text
 */
export function columnsOf(text) {
  return [...text].reduce((sum, character) => sum + (WIDE.test(character) ? 2 : 1), 0);
}

/**
 * Each part is cut only when those before it are gone.
 * @param {string[]} parts
 * @param {string} [style] That of the first.
 */
function squeezable(parts, style = "") {
  /** @type {(parts: string[], style: string) => HTMLElement} */
  const nest = ([first, ...rest], style) => {
    if (rest.length === 0) return html("span", { class: "cut" }, first);
    // An ellipsis would be no shorter.
    if (first.length < 3) return nest([first + rest[0], ...rest.slice(1)], "");
    const head = html("span", { class: `cut ${style}` }, html("bdi", { dir: "ltr" }, first));
    return html("span", { class: "parts" }, head, nest(rest, ""));
  };
  const whole = parts.join("");
  const element = nest([parts[0], ...parts.slice(1).filter(Boolean)], style);
  return html("span", { class: "parts", title: whole }, element);
}

/** @param {string} name */
function partsByNumbers(name) {
  const found = LAST_NUMBERS.exec(name);
  return found ? [name.slice(0, found.index), found[1] ?? "", found[2]] : [name];
}

/**
 * @param {string} text
 * @param {RegExp} separator
 */
function cutAfterLast(text, separator) {
  const end = ([...text.matchAll(separator)].at(-1)?.index ?? -1) + 1;
  return [text.slice(0, end), text.slice(end)];
}
