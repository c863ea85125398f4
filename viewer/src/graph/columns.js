// Places cards whose rows point to other cards, in columns by their distance from the first ones.
// The heap has another shape at each of many steps, so it cannot be laid out beforehand as the other
// graphs are.

/** @import { Point, Rectangle } from "../data.js" */
/** @import { Card, Row } from "./draw.js" */
import { columnsOf } from "../names.js";
import { HEAD, INSET, LETTER, ROW } from "./draw.js";

/** @typedef {Row & { target?: string, isNamesake?: boolean }} LinkedRow */
/** @typedef {Pick<Card, "title" | "style" | "thread"> & { id: string, rows: LinkedRow[] }} LinkedCard */
/** @typedef {{ card: LinkedCard, column: number, body: Rectangle }} Slot */

const [COLUMN_GAP, ROW_GAP] = [48, 10];
const [LONGEST_TITLE, LONGEST_PART] = [28, 20];
/** Many longer arrows in one gap could not be told apart. */
const LONGEST_DROP = 240;
const PIECES_OF_A_CURVE = 12;

/**
 * An arrow stays in the gap beside its card, so it passes behind none. A row whose target lies
 * further away only names it, and the first after which its target is named has only the arrow.
 * @param {LinkedCard[]} cards
 */
export function inColumns(cards) {
  const columns = sortIntoColumns(cards);
  const slots = new Map(columns.flat().map((slot) => [slot.card.id, slot]));
  /** @type {(slot: Slot, row: LinkedRow) => Slot | undefined} */
  const nearTarget = ({ column }, { target = "" }) => {
    const slot = slots.get(target);
    return slot && Math.abs(slot.column - column) <= 1 ? slot : undefined;
  };
  const namesakes = cards.flatMap((card) => card.rows.filter((row) => row.isNamesake));
  const homes = new Set(new Map(namesakes.reverse().map((row) => [row.target, row])).values());
  /** @param {Slot} slot */
  const rowsOf = (slot) =>
    slot.card.rows.map((row) =>
      homes.has(row) && nearTarget(slot, row) ? { ...row, value: "●" } : row,
    );

  let x = 0;
  columns.forEach((column, position) => {
    const width = Math.max(...column.map((slot) => widthOf(slot.card.title, rowsOf(slot))));
    let y = 0;
    for (const { card, body } of column) {
      const height = HEAD + (card.rows.length > 0 ? card.rows.length * ROW + 5 : 0);
      const source = columns[position - 1]?.find((it) => it.card.rows.some(pointsTo(card)))?.body;
      const top = Math.max(y, source ? source.centre[1] - source.size[1] / 2 : 0);
      Object.assign(body, { centre: [x + width / 2, top + height / 2], size: [width, height] });
      y = top + height + ROW_GAP;
    }
    x += width + COLUMN_GAP;
  });

  const arrows = [...slots.values()].flatMap((slot) =>
    slot.card.rows.flatMap((row, position) => {
      const target = nearTarget(slot, row);
      if (!target) return [];
      const points = curve(slot, position, target);
      const isNear = Math.abs(points[0][1] - points[points.length - 1][1]) < LONGEST_DROP;
      return isNear || homes.has(row) ? [{ points, label: [], style: row.style ?? "" }] : [];
    }),
  );
  const placed = [...slots.values()].map((slot) => ({
    ...slot.card,
    rows: rowsOf(slot),
    body: slot.body,
    frame: null,
  }));
  return { cards: placed, arrows };
}

/** @type {(card: LinkedCard) => (row: LinkedRow) => boolean} */
const pointsTo = (card) => (row) => row.target === card.id;

/** @param {LinkedCard[]} cards */
function sortIntoColumns(cards) {
  const waiting = new Map(cards.map((card) => [card.id, card]));
  const targets = new Set(cards.flatMap((card) => card.rows.map((row) => row.target)));
  const ids = [...waiting.keys()];
  /** @type {Slot[][]} */
  const columns = [];
  // A cycle that nothing leads to starts at its first card.
  for (let wave of [ids.filter((id) => !targets.has(id)), ...ids.map((id) => [id])]) {
    for (let column = 0; wave.length > 0; column++) {
      wave = wave.flatMap((id) => {
        const card = waiting.get(id);
        if (!card) return [];
        waiting.delete(id);
        (columns[column] ??= []).push({ card, column, body: { centre: [0, 0], size: [0, 0] } });
        return card.rows.flatMap((row) => row.target ?? []);
      });
    }
  }
  return columns;
}

/** @type {(title: string, rows: Row[]) => number} */
function widthOf(title, rows) {
  /** @param {string} text */
  const part = (text) => Math.min(columnsOf(text), LONGEST_PART);
  const ofRows = rows.map((row) => part(row.label) + part(row.value) + 2);
  return Math.max(Math.min(columnsOf(title), LONGEST_TITLE), ...ofRows) * LETTER + 2 * INSET;
}

/**
 * From a row to the title of a card in the same column or the next.
 * @type {(from: Slot, row: number, to: Slot) => Point[]}
 */
function curve(from, row, to) {
  /** @type {(slot: Slot, side: number, drop: number) => Point} */
  const on = ({ body: { centre, size } }, side, drop) => [
    centre[0] + (side * size[0]) / 2,
    centre[1] - size[1] / 2 + drop,
  ];
  const [leaves, enters] = [to.column < from.column ? -1 : 1, to.column > from.column ? -1 : 1];
  const [start, end] = [on(from, leaves, HEAD + (row + 0.5) * ROW + 2), on(to, enters, HEAD / 2)];
  const [middle, last] = [start[0] + (leaves * COLUMN_GAP) / 2, end[0] + enters * 6];
  const bend = Array.from({ length: PIECES_OF_A_CURVE + 1 }, (_, piece) => {
    const [t, u] = [piece / PIECES_OF_A_CURVE, 1 - piece / PIECES_OF_A_CURVE];
    const x = u ** 3 * start[0] + 3 * u * t * middle + t ** 3 * last;
    return /** @type {Point} */ ([x, start[1] + t * t * (3 - 2 * t) * (end[1] - start[1])]);
  });
  return [...bend, end];
}
