// Draws a directed graph of cards. It knows nothing of what they stand for.

/** @import { Point } from "./curves.js" */
/** @import { Box, Layout } from "./layout.js" */
import { classes, svg } from "../dom.js";
import { clip } from "../format.js";
import { between, fromRow, middleOf } from "./curves.js";
import { HEAD } from "./layout.js";

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {string} title
 * @property {Row[]} rows
 * @property {string} [style] Class names, as for rows and arrows.
 * @property {string} [parent] The card around it, which comes earlier. The layout must allow that.
 * @property {boolean} [isStack] The cards inside it lie one above the other.
 */
/** @typedef {{ label: string, value: string, style?: string }} Row */
/**
 * An arrow starts at a `row` of its card, or else at the card's edge.
 * @typedef {{ from: string, to: string, row?: number, label?: string, style?: string }} Arrow
 */

/** The measures of `graph.css`, whose font is monospaced. */
const [LETTER, ROW, INSET] = [7.25, 18, 9];
const [LONGEST_TITLE, LONGEST_PART] = [26, 22];
const MARGIN = 14;

/**
 * @param {Card[]} cards
 * @param {Arrow[]} arrows
 * @param {Layout} layout
 */
export function drawGraph(cards, arrows, layout) {
  const sized = cards.map((card) => ({ card, box: measure(card) }));
  const boxes = new Map(sized.map(({ card, box }) => [card.id, box]));
  for (const { card, box } of sized) {
    [box.parent, box.isStack] = [boxes.get(card.parent ?? ""), card.isStack];
  }
  const links = arrows.flatMap((arrow) => {
    const [from, to] = [boxes.get(arrow.from), boxes.get(arrow.to)];
    const drop = arrow.row === undefined ? HEAD / 2 : HEAD + (arrow.row + 0.5) * ROW + 2;
    return from && to ? [{ from, to, drop, arrow }] : [];
  });
  layout([...boxes.values()], links);

  const curves = links.map(({ from, to, drop, arrow }, position) => {
    const twins = links.slice(0, position).filter((it) => it.from === from && it.to === to).length;
    const isFree = arrow.row === undefined;
    return { arrow, points: isFree ? between(from, to, twins) : fromRow(from, to, drop) };
  });
  const corners = [...boxes.values()].flatMap(({ x, y, width, height }) => [
    [x, y],
    [x + width, y + height],
  ]);
  const labelEnds = curves.flatMap(({ arrow, points }) => {
    const [[x, y], reach] = [middleOf(points), ((arrow.label ?? "").length * LETTER) / 2];
    return [x - reach, x + reach].map((end) => [end, y]);
  });
  const extent = [...corners, ...labelEnds];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = extent.map((point) => point[axis]);
    const least = Math.min(0, ...values) - MARGIN;
    return [least, Math.max(0, ...values) + MARGIN - least];
  });
  const parents = new Set(cards.map((card) => card.parent));
  /** @type {(areParents: boolean) => Element[]} */
  const drawCards = (areParents) =>
    sized
      .filter(({ card }) => parents.has(card.id) === areParents)
      .map(({ card, box }) => drawCard(card, box));
  const picture = svg(
    "svg",
    { class: "graph", viewBox: `${left} ${top} ${width} ${height}`, width, height },
    ...drawCards(true),
    ...curves.map(({ arrow, points }) => drawArrow(arrow, points)),
    ...drawCards(false),
  );
  // It shrinks to fit, but scrolls before it gets too small to read.
  picture.style.minWidth = `${0.8 * width}px`;
  return picture;
}

/**
 * @param {Card} card
 * @returns {Box}
 */
function measure({ title, rows }) {
  /** @type {(text: string, longest: number) => number} */
  const width = (text, longest) => Math.min(text.length, longest) + (text ? 2 : 0);
  const letters = Math.max(
    width(title, LONGEST_TITLE),
    ...rows.map((row) => width(row.label, LONGEST_PART) + width(row.value, LONGEST_PART)),
  );
  const height = HEAD + (rows.length > 0 ? rows.length * ROW + 5 : 0);
  return { x: 0, y: 0, width: (letters - 2) * LETTER + 2 * INSET, height };
}

/**
 * @param {Card} card
 * @param {Box} box
 */
function drawCard(card, { x, y, width, height }) {
  /** @type {(style: string, content: string, longest: number, x: number, y: number) => Element} */
  const text = (style, content, longest, x, y) => {
    const shown = clip(content, longest);
    return svg(
      "text",
      { class: style, x, y },
      shown,
      shown !== content && svg("title", {}, content),
    );
  };
  const rows = card.rows.map((row, position) => {
    const top = HEAD + position * ROW + 2;
    return svg(
      "g",
      { class: classes("card-row", row.style) },
      svg("rect", { x: 1, y: top, width: width - 2, height: ROW }),
      text("card-label", row.label, LONGEST_PART, INSET, top + ROW / 2),
      text("card-value", row.value, LONGEST_PART, width - INSET, top + ROW / 2),
    );
  });
  return svg(
    "g",
    { class: classes("card", card.style), transform: `translate(${x} ${y})` },
    svg("rect", { class: "card-body", width, height, rx: 6 }),
    rows.length > 0 && svg("path", { class: "card-rule", d: `M0 ${HEAD}H${width}` }),
    text("card-title", card.title, LONGEST_TITLE, INSET, HEAD / 2),
    ...rows,
  );
}

/**
 * @param {Arrow} arrow
 * @param {Point[]} points Those of a cubic Bézier curve.
 */
function drawArrow(arrow, points) {
  const [start, first, second, end] = points;
  const turn = (Math.atan2(end[1] - second[1], end[0] - second[0]) * 180) / Math.PI;
  const [x, y] = middleOf(points);
  return svg(
    "g",
    { class: classes("arrow", arrow.style) },
    svg("path", { class: "arrow-line", d: `M${start}C${first} ${second} ${end}` }),
    svg("path", {
      class: "arrow-tip",
      d: "M0 0l-8 -4v8z",
      transform: `translate(${end}) rotate(${turn})`,
    }),
    arrow.label && svg("text", { x, y }, arrow.label),
  );
}
