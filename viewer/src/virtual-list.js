// A list of rows of one height, of which only those in sight are elements.

import { fill, html } from "./dom.js";

const SPARE_ROWS = 8;

export class VirtualList {
  #rows = html("div", { class: "virtual-rows" });
  #space = html("div", { class: "virtual-space" }, this.#rows);
  element = html("div", { class: "virtual-list", tabindex: 0 }, this.#space);
  #rowHeight;
  #count = 0;
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => html("div", {});
  /**
   * The row to bring into sight once the list has a size.
   * @type {number | null}
   */
  #wanted = null;
  /**
   * Likewise, how far to scroll.
   * @type {number | null}
   */
  #wantedTop = null;

  /** @param {number} rowHeight */
  constructor(rowHeight) {
    this.#rowHeight = rowHeight;
    this.element.style.setProperty("--row", `${rowHeight}px`);
    this.element.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#settle()).observe(this.element);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} makeRow
   * @param {number | null} revealed
   */
  show(count, makeRow, revealed) {
    [this.#count, this.#makeRow, this.#wanted] = [count, makeRow, revealed];
    this.#space.style.height = `${count * this.#rowHeight}px`;
    this.#settle();
  }

  /** @param {number} top */
  scrollTo(top) {
    this.#wantedTop = top;
    this.#settle();
  }

  #settle() {
    if (this.#wantedTop !== null && this.element.clientHeight > 0) {
      [this.element.scrollTop, this.#wantedTop] = [this.#wantedTop, null];
    }
    const { scrollTop, clientHeight } = this.element;
    if (this.#wanted !== null && clientHeight > 0) {
      const top = this.#wanted * this.#rowHeight;
      const margin = Math.min(3 * this.#rowHeight, clientHeight / 3);
      const lowest = top + this.#rowHeight + margin - clientHeight;
      const nearest = Math.min(Math.max(scrollTop, lowest), top - margin);
      // A short way is scrolled no further than need be, so that the eye can follow.
      const isFar = Math.abs(nearest - scrollTop) > margin;
      this.element.scrollTop = isFar ? top - clientHeight / 2 : nearest;
      this.#wanted = null;
    }
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / this.#rowHeight) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / this.#rowHeight) + SPARE_ROWS;
    const length = Math.max(0, Math.min(end, this.#count) - first);
    this.#rows.style.top = `${first * this.#rowHeight}px`;
    fill(
      this.#rows,
      Array.from({ length }, (_, offset) => this.#makeRow(first + offset)),
    );
  }
}
