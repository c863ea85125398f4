// Places the boxes of a directed graph. It knows nothing of what they stand for.

/**
 * @typedef {object} Box
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {Box} [parent] Only `nested` heeds this and the next.
 * @property {boolean} [isStack]
 */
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
/** The height of a box's title. */
export const HEAD = 24;
/** Between boxes in a ring, and round them inside their parent: room for arrows and labels. */
const [ROOM_ACROSS, ROOM_DOWN, PADDING_ACROSS, PADDING_DOWN] = [110, 56, 60, 26];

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

/**
 * Each box grows round its children, which form a stack or a ring that is as tight as it can be.
 * @type {Layout}
 */
export function nested(boxes, links) {
  /** @type {(box: Box | undefined, parent: Box | undefined) => Box | undefined} */
  const childAround = (box, parent) =>
    !box || box.parent === parent ? box : childAround(box.parent, parent);
  // At first a box's `x` counts from its parent's middle, and its `y` from its parent's top.
  for (const parent of [undefined, ...boxes].reverse()) {
    const children = boxes.filter((box) => box.parent === parent);
    if (children.length === 0) continue;
    const own = links.flatMap((link) => {
      const [from, to] = [link.from, link.to].map((box) => childAround(box, parent));
      return from && to ? [{ ...link, from, to }] : [];
    });
    (parent?.isStack ? stack : tightRing)(children, own);
    if (parent) surround(parent, children);
  }
  for (const box of boxes) {
    box.x += box.parent ? box.parent.x + box.parent.width / 2 : 0;
    box.y += box.parent?.y ?? 0;
  }
}

/** @type {Layout} */
function stack(boxes) {
  const width = Math.max(...boxes.map((box) => box.width));
  let y = 0;
  for (const box of boxes) {
    [box.x, box.y, box.width] = [0, y, width];
    y += box.height + ROW_GAP;
  }
}

/** @type {Layout} */
function tightRing(boxes, links) {
  ring(boxes, links);
  const placed = boxes.map((box) => ({
    box,
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
  }));
  let scale = 0;
  placed.forEach((one, position) => {
    for (const other of placed.slice(position + 1)) {
      const across = (one.box.width + other.box.width) / 2 + ROOM_ACROSS;
      const down = (one.box.height + other.box.height) / 2 + ROOM_DOWN;
      const needed = Math.min(across / Math.abs(one.x - other.x), down / Math.abs(one.y - other.y));
      scale = Math.max(scale, needed);
    }
  });
  for (const { box, x, y } of placed) {
    [box.x, box.y] = [x * scale - box.width / 2, y * scale - box.height / 2];
  }
}

/**
 * @param {Box} parent
 * @param {Box[]} children
 */
function surround(parent, children) {
  const [across, down] = parent.isStack ? [ROW_GAP, ROW_GAP / 2] : [PADDING_ACROSS, PADDING_DOWN];
  const left = Math.min(...children.map((box) => box.x));
  const right = Math.max(...children.map((box) => box.x + box.width));
  const top = Math.min(...children.map((box) => box.y));
  const bottom = Math.max(...children.map((box) => box.y + box.height));
  parent.width = Math.max(parent.width, right - left + 2 * across);
  parent.height = HEAD + bottom - top + 1.5 * down + ROW_GAP / 2;
  for (const box of children) {
    box.x -= (left + right) / 2;
    box.y += HEAD + down / 2 - top;
  }
}
