// Makes elements. Text goes in only as text nodes, so the program's own never becomes markup.

import { visible } from "./format.js";

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | null | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * A titled part of the page.
 * @param {string} id
 * @param {Child} title
 * @param {Child} body
 */
export function panel(id, title, body) {
  return html("section", { id, class: "panel" }, html("h2", {}, title), body);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) {
    if (child) fragment.append(typeof child === "string" ? visible(child) : child);
  }
  element.replaceChildren(fragment);
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, visible(String(value)));
  }
  fill(element, children);
  return element;
}
