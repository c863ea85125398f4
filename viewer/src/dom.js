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
 * @param {string} name
 * @param {string} path In a square of 16.
 * @param {() => void} act
 */
export function iconButton(name, path, act, title = name) {
  const picture = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: path }));
  return button({ class: "icon", title, "aria-label": name }, act, picture);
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
 * If the keyboard's focus is among the old children, it goes to the new element with the same
 * `data-key`, or else to what is around them.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const fragment = document.createDocumentFragment();
  for (const child of children) {
    if (child) fragment.append(typeof child === "string" ? visible(child) : child);
  }
  element.replaceChildren(fragment);
  if (!focused || focused === document.activeElement) return;
  const key = focused.getAttribute("data-key");
  const twin = [...element.querySelectorAll("[data-key]")].find(
    (it) => it.getAttribute("data-key") === key,
  );
  const heir = twin ?? element.closest("[tabindex]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Of an element that is too large, it shows the beginning. Unlike `scrollIntoView`, it leaves the
 * rest of the page where it is.
 * @param {Element} window
 * @param {Element | null | undefined} element
 */
export function bringIntoSight(window, element) {
  if (!element) return;
  const [outer, inner] = [window.getBoundingClientRect(), element.getBoundingClientRect()];
  const [right, bottom] = [outer.left + window.clientWidth, outer.top + window.clientHeight];
  window.scrollBy(
    Math.min(Math.floor(inner.left - outer.left), Math.max(0, Math.ceil(inner.right - right))),
    Math.min(Math.floor(inner.top - outer.top), Math.max(0, Math.ceil(inner.bottom - bottom))),
  );
}

/**
 * Gives a function that brings what `find` finds into sight. That also happens whenever the window
 * gets another size, as it does when it is first shown.
 * @param {Element} window
 * @param {() => Element | null | undefined} find
 */
export function keepInSight(window, find) {
  const reveal = () => bringIntoSight(window, find());
  new ResizeObserver(reveal).observe(window);
  return reveal;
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
