// A window on a graph, which fits it, zooms and pans.

import { bringIntoSight, fill, html, iconButton } from "../dom.js";

const ZOOM_STEP = 1.25;
const [LEAST_SCALE, MOST_SCALE] = [0.05, 4];

export class Viewport {
  element = html("div", { class: "body scrolls viewport", tabindex: 0 });
  /** For the heading of its panel. */
  tools = html(
    "span",
    { class: "tools" },
    iconButton("Zoom out", "M3 8h10", () => this.#zoom(1 / ZOOM_STEP)),
    iconButton("Zoom in", "M3 8h10M8 3v10", () => this.#zoom(ZOOM_STEP)),
    iconButton("Fit", "M2 6V3h3M11 3h3v3M14 10v3h-3M5 13H2v-3", () => this.#fit()),
    iconButton("Fill the window", "M9 3h4v4M13 3L9 7M7 13H3V9M3 13l4 -4", () => this.#enlarge()),
  );
  /** @type {SVGSVGElement | null} */
  #picture = null;
  #scale = 1;
  #isFitting = true;
  #leastFit;
  /**
   * What to bring into sight once there is a size.
   * @type {Element | null}
   */
  #wanted = null;

  /** @param {number} leastFit Unasked, it scrolls before it shrinks a graph below this scale. */
  constructor(leastFit = LEAST_SCALE) {
    this.#leastFit = leastFit;
    const { element, tools } = this;
    new ResizeObserver(() => this.#resize()).observe(element, { box: "border-box" });
    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 40)), event);
    });
    element.addEventListener("pointermove", ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons === 1 && pointerType === "mouse") element.scrollBy(-movementX, -movementY);
    });
    for (const part of [element, tools]) {
      part.addEventListener("keydown", ({ key }) => key === "Escape" && this.#enlarge(false));
    }
  }

  /**
   * @param {SVGSVGElement | string} content A graph, or why there is none.
   * @param {Element | null} wanted
   */
  show(content, wanted = null) {
    const { scrollLeft, scrollTop } = this.element;
    [this.#picture, this.#wanted] = [typeof content === "string" ? null : content, wanted];
    fill(this.element, [this.#picture ?? html("p", { class: "empty" }, content)]);
    this.#resize(() => this.element.scrollTo(scrollLeft, scrollTop));
  }

  #resize(scroll = () => {}) {
    const { offsetWidth, offsetHeight } = this.element;
    if (!this.#picture || offsetHeight === 0) return;
    const { width, height } = this.#picture.viewBox.baseVal;
    if (this.#isFitting) {
      const fit = Math.min((offsetWidth - 1) / width, (offsetHeight - 1) / height, 1);
      this.#scale = Math.max(fit, this.#leastFit);
    }
    this.#picture.style.width = `${width * this.#scale}px`;
    this.#picture.style.height = `${height * this.#scale}px`;
    scroll();
    bringIntoSight(this.element, this.#wanted);
    this.#wanted = null;
  }

  #fit() {
    [this.#isFitting, this.#leastFit] = [true, LEAST_SCALE];
    this.#resize();
  }

  /**
   * What is under the pointer, or else in the middle, stays where it is.
   * @param {number} factor
   * @param {{ clientX: number, clientY: number }} [pointer]
   */
  #zoom(factor, pointer) {
    const picture = this.#picture;
    if (!picture) return;
    const [frame, before] = [this.element, picture].map((it) => it.getBoundingClientRect());
    const x = pointer?.clientX ?? frame.left + frame.width / 2;
    const y = pointer?.clientY ?? frame.top + frame.height / 2;
    this.#scale = Math.max(LEAST_SCALE, Math.min(this.#scale * factor, MOST_SCALE));
    this.#isFitting = false;
    this.#resize();
    const after = picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(
      after.left + (x - before.left) * growth - x,
      after.top + (y - before.top) * growth - y,
    );
  }

  /** @param {boolean} [isWanted] */
  #enlarge(isWanted) {
    this.element.closest(".panel")?.classList.toggle("enlarged", isWanted);
  }
}
