// A state machine as a statechart, beside the shortest way to each of its parts.

/** @import { Drawing, Machine, Reach } from "./data.js" */
import { html, panel } from "./dom.js";
import { drawGraph } from "./graph/draw.js";
import { Viewport } from "./graph/viewport.js";

const STATUS = { reached: "reached", never: "never reached", unknown: "not reached so far" };
/** Below this scale its names are hard to read. */
const LEAST_OF_A_CHART = 0.7;

/**
 * @param {Machine} machine
 * @param {Drawing | null} chart
 */
export function machineView(machine, chart) {
  const marks = /** @type {const} */ (["reached", machine.finished ? "never" : "unknown"]);
  const legend = marks.flatMap((status) => [html("i", { class: status }), STATUS[status]]);
  const viewport = new Viewport(LEAST_OF_A_CHART);
  viewport.show(chart ? drawGraph(chart) : "This machine is too large to draw.");
  const key = html("span", { class: "legend" }, ...legend);
  const title = html("span", {}, machine.name, key, viewport.tools);
  return html(
    "div",
    { id: "machine" },
    panel("chart", title, viewport.element),
    panel(
      "sequences",
      machine.finished ? "Shortest sequences" : "The shortest sequences so far",
      html("div", { class: "body scrolls" }, sequenceTable(machine)),
    ),
  );
}

/** @param {Machine} machine */
function sequenceTable({ states, transitions, undeclared }) {
  /** @type {(name: string, reach: Reach) => Element} */
  const row = (name, { status, events }) => {
    const way = events ? events.join(", ") || "at the start" : STATUS[status];
    return html("tr", { class: status }, html("td", {}, name), html("td", {}, way));
  };
  /** @type {(title: string, rows: Element[]) => Element | false} */
  const group = (title, rows) =>
    rows.length > 0 &&
    html("tbody", {}, html("tr", {}, html("th", { colspan: 2 }, title)), ...rows);
  return html(
    "table",
    {},
    group(
      "Undeclared",
      undeclared.map(({ message, events }) => row(message, { status: "reached", events })),
    ),
    group(
      "States",
      states.map((it) => row(it.name, it)),
    ),
    group(
      "Transitions",
      transitions.map((it) => row(`${it.from} → ${it.to} on ${it.event}`, it)),
    ),
  );
}
