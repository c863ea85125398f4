// Who waits for whom, as a graph. A deadlock of locks is a cycle in it.

/** @import { Arrow, Card } from "../graph/draw.js" */
/** @import { Cursor } from "./cursor.js" */
import { fill, html, panel } from "../dom.js";
import { drawGraph } from "../graph/draw.js";
import { layered, ring } from "../graph/layout.js";
import { valueAt } from "../history.js";
import { colourOf } from "./recording.js";

/** @param {Cursor} cursor */
export function waitPanel(cursor) {
  const body = html("div", { class: "body scrolls" });
  cursor.onMove(() => {
    const { cards, arrows } = waitGraph(cursor);
    const cycle = arrows.filter((arrow) => leadsTo(arrows, arrow.to, arrow.from));
    for (const arrow of cycle) arrow.style = "fatal";
    const nobody = html("p", { class: "empty" }, "No thread waits at this step.");
    fill(body, [
      cards.length > 0 ? drawGraph(cards, arrows, cycle.length > 0 ? ring : layered) : nobody,
    ]);
  });
  return panel("waits", "Who waits for whom", body);
}

/** @param {Cursor} cursor */
function waitGraph({ execution, step }) {
  /** @type {Map<string, Card>} */
  const cards = new Map();
  /** @type {Map<string, Arrow>} */
  const arrows = new Map();
  /** @type {(card: Card) => string} */
  const place = (card) => cards.set(card.id, card) && card.id;
  /** @type {(from: string, to: string, label: string) => unknown} */
  const link = (from, to, label) => arrows.set(`${from} ${to}`, { from, to, label });

  const threadCard = (/** @type {number} */ thread) => {
    const { status, object, activity } = execution.stateOf(thread, step);
    const places = execution
      .usersFrames(thread, step, 1)
      .map((it) => execution.placeOf(it, step).where);
    const lines = [
      ...places,
      ...(object === null && status !== "ready" ? [activity.replace("waits in ", "")] : []),
    ];
    const rows = lines.map((label) => ({ label, value: "" }));
    return place({
      id: `thread ${thread}`,
      title: execution.threads[thread].name,
      rows,
      style: `of-thread ${colourOf(thread)}`,
    });
  };

  for (const thread of execution.startedThreads(step)) {
    const { status, object, waits_for } = execution.stateOf(thread, step);
    if (status !== "blocked" && status !== "waiting") continue;
    const waiter = threadCard(thread);
    if (status === "waiting" && waits_for.length > 0) {
      for (const joined of waits_for) link(waiter, threadCard(joined), "joins");
    } else if (object !== null) {
      const { name, label, holder } = execution.objects[object];
      const awaited = place({
        id: `object ${object}`,
        title: name ?? label,
        rows: name ? [{ label, value: "" }] : [],
      });
      link(waiter, awaited, status === "blocked" ? "waits for" : "waits on");
      // A thread that has ended may still hold a lock.
      const holders = status === "blocked" ? [...waits_for, valueAt(holder, step)] : [];
      for (const other of holders) if (other !== null) link(awaited, threadCard(other), "held by");
    }
  }
  return { cards: [...cards.values()], arrows: [...arrows.values()] };
}

/**
 * @param {Arrow[]} arrows
 * @param {string} start
 * @param {string} goal
 */
function leadsTo(arrows, start, goal) {
  const reached = new Set([start]);
  for (const id of reached) for (const { from, to } of arrows) if (from === id) reached.add(to);
  return reached.has(goal);
}
