// A state machine as a statechart, beside the shortest way to each of its parts.

/** @import { Machine, Reach } from "./data.js" */
/** @import { Arrow, Card } from "./graph/draw.js" */
import { classes, html, panel } from "./dom.js";
import { clip } from "./format.js";
import { drawGraph } from "./graph/draw.js";
import { nested } from "./graph/layout.js";

const STATUS = { reached: "reached", never: "never reached", unknown: "not reached so far" };
const LONGEST_EVENTS = 40;

/** @param {Machine} machine */
export function machineView(machine) {
  const marks = /** @type {const} */ (["reached", machine.finished ? "never" : "unknown"]);
  const legend = marks.flatMap((status) => [html("i", { class: status }), STATUS[status]]);
  const title = html("span", {}, machine.name, html("span", { class: "legend" }, ...legend));
  const chart = drawGraph(stateCards(machine), transitionArrows(machine), nested);
  return html(
    "div",
    { id: "machine" },
    panel("chart", title, html("div", { class: "body scrolls" }, chart)),
    panel(
      "sequences",
      machine.finished ? "Shortest sequences" : "The shortest sequences so far",
      html("div", { class: "body scrolls" }, sequenceTable(machine)),
    ),
  );
}

/**
 * @param {Machine} machine
 * @returns {Card[]}
 */
function stateCards({ states }) {
  const concurrent = new Set(states.filter((it) => it.concurrent).map((it) => it.name));
  return states.map(({ name, parent, status, events }) => ({
    id: stateId(name),
    title: name,
    rows: [],
    parent: parent === null ? undefined : stateId(parent),
    isStack: concurrent.has(name),
    style: classes(
      "state",
      status,
      events?.length === 0 && "initial",
      parent !== null && concurrent.has(parent) && "region",
    ),
  }));
}

/**
 * Transitions that differ only in their events share an arrow.
 * @param {Machine} machine
 * @returns {Arrow[]}
 */
function transitionArrows({ transitions }) {
  /** @type {Map<string, Arrow>} */
  const arrows = new Map();
  for (const { from, event, to, status } of transitions) {
    const key = JSON.stringify([from, to, status]);
    const earlier = arrows.get(key)?.label;
    const label = clip(earlier === undefined ? event : `${earlier}, ${event}`, LONGEST_EVENTS);
    arrows.set(key, { from: stateId(from), to: stateId(to), label, style: status });
  }
  return [...arrows.values()];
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

/** A name may be empty, and an id may not. */
const stateId = (/** @type {string} */ name) => `state ${name}`;
