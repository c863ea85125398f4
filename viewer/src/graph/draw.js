// Draws cards and arrows that have their places. It knows nothing of what they stand for.

/** @import { Drawing, PlacedArrow, Point, Rectangle } from "../data.js" */
import { classes, svg } from "../dom.js";
import { colourOf } from "../format.js";
import { columnsOf, shortened } from "../names.js";

/** @typedef {{ label: string, value: string, style?: string }} Row */
/** @typedef {Omit<Drawing["cards"][0], "rows"> & { rows: (string | Row)[] }} Card */

/** The measures of `graph.css`, whose font is monospaced. `report/src/html/graph` has them too. */
export const [LETTER, HEAD, ROW, INSET] = [7.25, 24, 18, 9];
const [LABEL_LINE, MARGIN] = [14, 10];

/**
 * @param {{ cards: Card[], arrows: PlacedArrow[] }} drawing
 * @param {(thread: number) => void} [choose] What a click on a thread's card does.
 */
export function drawGraph({ cards, arrows }, choose) {
  const boxes = [...cards.map((it) => it.frame ?? it.body), ...arrows.map((it) => it.label_box)];
  const extent = [
    ...boxes.flatMap((box) => (box ? [cornerOf(box, -1), cornerOf(box, 1)] : [])),
    ...arrows.flatMap((arrow) => arrow.points),
  ];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const least = extent.reduce((it, point) => Math.min(it, point[axis]), Infinity) - MARGIN;
    const most = extent.reduce((it, point) => Math.max(it, point[axis]), -Infinity) + MARGIN;
    return [least, most - least];
  });
  /** @param {Card} card */
  const drawChoosable = (card) => {
    const [element, { thread }] = [drawCard(card), card];
    if (choose && thread !== null) element.addEventListener("click", () => choose(thread));
    return element;
  };
  return svg(
    "svg",
    { class: "graph", viewBox: `${left} ${top} ${width} ${height}` },
    ...cards.map(drawChoosable),
    ...arrows.map(drawArrow),
  );
}

/** @type {(box: Rectangle, side: 1 | -1) => Point} */
const cornerOf = ({ centre, size }, side) => [
  centre[0] + (side * size[0]) / 2,
  centre[1] + (side * size[1]) / 2,
];

/** @param {Card} card */
function drawCard({ title, rows, style, thread, body, frame }) {
  const [[x, y], [width]] = [cornerOf(body, -1), body.size];
  const columns = (width - 2 * INSET) / LETTER;
  const drawnRows = rows.map((row, position) => {
    const { label, value, style } = typeof row === "string" ? { label: row, value: "" } : row;
    const top = y + HEAD + position * ROW + 2;
    const ofValue = value ? Math.max(columns / 2, columns - columnsOf(label)) - 1 : -1;
    const ofLabel = columns - Math.min(ofValue, columnsOf(value)) - 1;
    return svg(
      "g",
      { class: classes("card-row", style) },
      svg("rect", { x: x + 1, y: top, width: width - 2, height: ROW }),
      fittedText("card-label", label, ofLabel, [x + INSET, top + ROW / 2]),
      value && fittedText("card-value", value, ofValue, [x + width - INSET, top + ROW / 2]),
    );
  });
  const [outline, [left, top]] = [frame ?? body, cornerOf(frame ?? body, -1)];
  const shape = { x: left, y: top, width: outline.size[0], height: outline.size[1], rx: 6 };
  return svg(
    "g",
    {
      class: classes("card", ...style, frame && "outer", thread !== null && colourOf(thread)),
      "data-thread": thread,
    },
    svg("rect", { class: "card-body", ...shape }),
    rows.length > 0 && svg("path", { class: "card-rule", d: `M${x} ${y + HEAD}h${width}` }),
    fittedText("card-title", title, columns, [
      x + INSET,
      rows.length > 0 ? y + HEAD / 2 : body.centre[1],
    ]),
    ...drawnRows,
  );
}

/** @param {PlacedArrow} arrow */
function drawArrow({ points, label, label_box, style }) {
  const [before, end] = points.slice(-2);
  const turn = (Math.atan2(end[1] - before[1], end[0] - before[0]) * 180) / Math.PI;
  const lines = label.map((line, position) => {
    const { centre, size } = /** @type {Rectangle} */ (label_box);
    const y = centre[1] + (position - (label.length - 1) / 2) * LABEL_LINE;
    return fittedText("arrow-label", line, size[0] / LETTER, [centre[0], y]);
  });
  const [x, y] = label_box ? cornerOf(label_box, -1) : [];
  return svg(
    "g",
    { class: classes("arrow", style) },
    svg("path", { class: "arrow-line", d: `M${points.join("L")}` }),
    svg("path", {
      class: "arrow-tip",
      d: "M0 0l-8 -4v8z",
      transform: `translate(${end}) rotate(${turn})`,
    }),
    label_box && svg("rect", { x, y, width: label_box.size[0], height: label_box.size[1], rx: 4 }),
    ...lines,
  );
}

/** @type {(style: string, text: string, columns: number, at: Point) => Element} */
function fittedText(style, text, columns, [x, y]) {
  const shown = shortened(text, Math.round(columns));
  return svg("text", { class: style, x, y }, shown, shown !== text && svg("title", {}, text));
}
