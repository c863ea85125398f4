// The graphs of a schedule. A deadlock has two, which take turns in one place.

/** @import { Cursor } from "./cursor.js" */
import { notePlace } from "../address.js";
import { button, classes, html } from "../dom.js";
import { heapPanel } from "./heap.js";
import { waitPanel } from "./waits.js";

const GRAPHS = { waits: "Who waits for whom", heap: "Heap" };

/**
 * @param {Cursor} cursor
 * @param {string | undefined} first Which to begin with.
 */
export function graphPanels(cursor, first) {
  const { waits } = cursor.execution.recording;
  if (!waits) return [heapPanel(cursor, html("span", {}, GRAPHS.heap))];

  /** @param {string} graph */
  const show = (graph) => panels.forEach((panel) => (panel.hidden = panel.id !== graph));
  /** @param {string} graph */
  const switchTo = (graph) => {
    show(graph);
    notePlace({ graph });
    const tab = document.querySelector(`#${graph} .tabs .current`);
    if (tab instanceof HTMLElement) tab.focus();
  };
  /** @param {string} own */
  const tabs = (own) => {
    const buttons = Object.entries(GRAPHS).map(([graph, name]) =>
      button({ class: classes(graph === own && "current") }, () => switchTo(graph), name),
    );
    return html("span", { class: "tabs" }, ...buttons);
  };
  const panels = [waitPanel(cursor, waits, tabs("waits")), heapPanel(cursor, tabs("heap"))];
  show(first === "heap" ? first : "waits");
  return panels;
}
