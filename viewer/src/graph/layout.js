// Places the boxes of a directed graph. It knows nothing of what they stand for.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/**
 * `drop` is how far below the top of its box a link starts.
 * @typedef {{ from: Box, to: Box, drop: number }} Link
 */
/**
 * Gives each box its `x` and `y`, and may widen it.
 * @typedef {(boxes: Box[], links: Link[]) => void} Layout
 */

const COLUMN_GAP = 56;
const ROW_GAP = 12;

/**
 * Columns from left to right, by the distance from the boxes that nothing points to.
 * @type {Layout}
 */
export function layered(boxes, links) {
  const targets = new Set(links.filter((it) => it.from !== it.to).map((it) => it.to));
  const sources = boxes.filter((box) => !targets.has(box));
  const placed = new Set();
  /** @type {{ box: Box, link?: Link }[][]} */
  const columns = [];
  // A cycle that nothing leads to starts at its first box.
  for (const roots of [sources, ...boxes.map((box) => [box])]) {
    /** @type {{ box: Box, link?: Link }[]} */
    let wave = roots.map((box) => ({ box }));
    for (let column = 0; wave.length > 0; column++) {
      const fresh = wave.filter(({ box }) => !placed.has(box) && placed.add(box));
      (columns[column] ??= []).push(...fresh);
      const onward = fresh.flatMap(({ box }) => links.filter((link) => link.from === box));
      wave = onward.map((link) => ({ box: link.to, link }));
    }
  }
  let x = 0;
  for (const column of columns) {
    const room = column.reduce((sum, { box }) => sum + box.height + ROW_GAP, 0);
    // With one width, no arrow passes behind a wider neighbour.
    const width = Math.max(0, ...column.map(({ box }) => box.width));
    let y = 0;
    for (const { box, link } of column) {
      // Level with what points to it, as far as the column is short enough to afford that.
      const level = link ? link.from.y + link.drop - room / 2 : 0;
      [box.x, box.y, box.width] = [x, Math.max(y, level), width];
      y = box.y + box.height + ROW_GAP;
    }
    x += width + COLUMN_GAP;
  }
}

/**
 * Round an ellipse, in the order that the links lead, so that a cycle looks like one.
 * @type {Layout}
 */
export function ring(boxes, links) {
  /** @type {Set<Box>} */
  const order = new Set();
  for (const start of boxes) {
    /** @type {Box | undefined} */
    let box = start;
    while (box && !order.has(box)) {
      order.add(box);
      box = links.find((link) => link.from === box && !order.has(link.to))?.to;
    }
  }
  const widest = Math.max(0, ...boxes.map((box) => box.width));
  const tallest = Math.max(0, ...boxes.map((box) => box.height));
  const spread = 1 / (2 * Math.sin(Math.PI / Math.max(2, boxes.length)));
  [...order].forEach((box, position) => {
    const angle = (2 * Math.PI * (position - 0.5)) / boxes.length - Math.PI / 2;
    box.x = (widest + 100) * spread * Math.cos(angle) - box.width / 2;
    box.y = (tallest + 70) * spread * Math.sin(angle) - box.height / 2;
  });
}
