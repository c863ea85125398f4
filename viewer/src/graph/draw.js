// Draws a directed graph of cards. It knows nothing of what they stand for.

/** @import { Box, Layout } from "./layout.js" */
import { classes, svg } from "../dom.js";
import { clip } from "../format.js";

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {string} title
 * @property {Row[]} rows
 * @property {string} [style] Class names, as for rows and arrows.
 */
/** @typedef {{ label: string, value: string, style?: string }} Row */
/**
 * An arrow starts at a `row` of its card, or else at the card's edge.
 * @typedef {{ from: string, to: string, row?: number, label?: string, style?: string }} Arrow
 */
/** @typedef {[x: number, y: number]} Point */

/** The measures of `graph.css`, whose font is monospaced. */
const [LETTER, HEAD, ROW, INSET] = [7.25, 24, 18, 9];
const [LONGEST_TITLE, LONGEST_PART] = [26, 22];
const MARGIN = 14;
const LOOP = 44;

/**
 * @param {Card[]} cards
 * @param {Arrow[]} arrows
 * @param {Layout} layout
 */
export function drawGraph(cards, arrows, layout) {
  const sized = cards.map((card) => ({ card, box: measure(card) }));
  const boxes = new Map(sized.map(({ card, box }) => [card.id, box]));
  const links = arrows.flatMap((arrow) => {
    const [from, to] = [boxes.get(arrow.from), boxes.get(arrow.to)];
    const drop = arrow.row === undefined ? HEAD / 2 : HEAD + (arrow.row + 0.5) * ROW + 2;
    return from && to ? [{ from, to, drop, arrow }] : [];
  });
  layout([...boxes.values()], links);

  const curves = links.map(({ from, to, drop, arrow }) => ({
    arrow,
    points: arrow.row === undefined && from !== to ? between(from, to) : fromRow(from, to, drop),
  }));
  const corners = [...boxes.values()].flatMap(({ x, y, width, height }) => [
    [x, y],
    [x + width, y + height],
  ]);
  const extent = [...corners, ...curves.map((curve) => middleOf(curve.points))];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = extent.map((point) => point[axis]);
    const least = Math.min(0, ...values) - MARGIN;
    return [least, Math.max(0, ...values) + MARGIN - least];
  });
  const picture = svg(
    "svg",
    { class: "graph", viewBox: `${left} ${top} ${width} ${height}`, width, height },
    ...curves.map(({ arrow, points }) => drawArrow(arrow, points)),
    ...sized.map(({ card, box }) => drawCard(card, box)),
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

/**
 * It leaves to the right, and enters the other card's title from the nearer side.
 * @param {Box} from
 * @param {Box} to
 * @param {number} drop
 * @returns {Point[]}
 */
function fromRow(from, to, drop) {
  const [x, y, endY] = [from.x + from.width, from.y + drop, to.y + HEAD / 2];
  const isAhead = to.x > x;
  const endX = isAhead ? to.x : to.x + to.width;
  const bend = isAhead ? (x + endX) / 2 : Math.max(x, endX) + LOOP;
  const opening = y === endY && !isAhead ? HEAD / 2 : 0;
  return [
    [x, y],
    [bend, y + opening],
    [bend, endY - opening],
    [endX, endY],
  ];
}

/**
 * It bends a little to its left, so that arrows both ways do not cover each other.
 * @param {Box} from
 * @param {Box} to
 * @returns {Point[]}
 */
function between(from, to) {
  const [[x, y], [endX, endY]] = [centreOf(from), centreOf(to)];
  const aside = 24 / Math.hypot(endX - x, endY - y);
  /** @type {Point} */
  const apex = [(x + endX) / 2 + (endY - y) * aside, (y + endY) / 2 - (endX - x) * aside];
  return [edgeToward(from, apex), apex, apex, edgeToward(to, apex)];
}

/** @type {(box: Box) => Point} */
const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** @type {(box: Box, aim: Point) => Point} */
const edgeToward = (box, aim) => {
  const [x, y] = centreOf(box);
  const [across, down] = [aim[0] - x, aim[1] - y];
  const share = Math.min(box.width / Math.abs(across), box.height / Math.abs(down)) / 2;
  return [x + across * share, y + down * share];
};

/** @type {(points: Point[]) => number[]} */
const middleOf = ([start, first, second, end]) =>
  [0, 1].map((axis) => (start[axis] + 3 * first[axis] + 3 * second[axis] + end[axis]) / 8);
