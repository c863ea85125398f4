// Who waits for whom, as a graph. `report/src/html/waits.rs` has laid it out for each step.

/** @import { Waits } from "../data.js" */
/** @import { Cursor } from "./cursor.js" */
import { html, panel } from "../dom.js";
import { grouped } from "../format.js";
import { drawGraph } from "../graph/draw.js";
import { Viewport } from "../graph/viewport.js";
import { valueAt } from "../history.js";

/**
 * @param {Cursor} cursor
 * @param {Waits} waits
 * @param {Element} title
 */
export function waitPanel(cursor, { drawings, shown }, title) {
  const viewport = new Viewport();
  cursor.onMove(() => {
    const drawing = drawings[valueAt(shown, cursor.step) ?? -1];
    if (!drawing) {
      const first = grouped(shown[0] + 1);
      viewport.show(`The graph is kept from step ${first} on. Threads says who waits here.`);
    } else if (drawing.cards.length === 0) {
      viewport.show("No thread waits at this step.");
    } else {
      const picture = drawGraph(drawing, (thread) => cursor.lookAtThread(thread));
      picture.querySelector(`[data-thread="${cursor.thread}"]`)?.classList.add("current");
      viewport.show(picture);
    }
  });
  const hint = html("small", {}, "A wait for a lock points to its holder. A cycle is red.");
  return panel("waits", html("span", {}, title, hint, viewport.tools), viewport.element);
}
