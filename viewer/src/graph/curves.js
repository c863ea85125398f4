// The ways of arrows between boxes, each as the four points of a cubic Bézier curve.

/** @import { Box } from "./layout.js" */
import { HEAD } from "./layout.js";

/** @typedef {[x: number, y: number]} Point */

const LOOP = 44;
const BEND = 20;

/**
 * It leaves to the right, and enters the other card's title from the nearer side.
 * @param {Box} from
 * @param {Box} to
 * @param {number} drop
 * @returns {Point[]}
 */
export function fromRow(from, to, drop) {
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
 * @param {number} twins How many arrows already go this way. Each bends further.
 * @returns {Point[]}
 */
export function between(from, to, twins) {
  if (from === to) return loopUnder(from, twins);
  const [start, end] = [footOf(from, to), footOf(to, from)];
  const [[x, y], [endX, endY]] = [
    edgeToward(start, centreOf(end)),
    edgeToward(end, centreOf(start)),
  ];
  const aside = (BEND * (1 + 1.2 * twins)) / Math.hypot(endX - x, endY - y);
  /** @type {Point} */
  const apex = [(x + endX) / 2 + (endY - y) * aside, (y + endY) / 2 - (endX - x) * aside];
  return [edgeToward(start, apex), apex, apex, edgeToward(end, apex)];
}

/** @type {(points: Point[]) => number[]} */
export const middleOf = ([start, first, second, end]) =>
  [0, 1].map((axis) => (start[axis] + 3 * first[axis] + 3 * second[axis] + end[axis]) / 8);

/** @type {(box: Box, twins: number) => Point[]} */
const loopUnder = ({ x, y, width, height }, twins) => {
  const [middle, bottom, reach] = [x + width / 2, y + height, BEND * (1.3 + twins)];
  return [
    [middle + 9, bottom],
    [middle + reach, bottom + reach],
    [middle - reach, bottom + reach],
    [middle - 9, bottom],
  ];
};

/**
 * What an arrow touches of a box: all of it or, if the other is inside, a spot on its nearer side.
 * @type {(box: Box, other: Box) => Box}
 */
const footOf = (box, other) => {
  let around = other.parent;
  while (around && around !== box) around = around.parent;
  if (!around) return box;
  const [x, y] = centreOf(other);
  return { x: box.x + (x > centreOf(box)[0] ? box.width : 0), y, width: 0.1, height: 0.1 };
};

/** @type {(box: Box) => Point} */
const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** @type {(box: Box, aim: Point) => Point} */
const edgeToward = (box, aim) => {
  const [x, y] = centreOf(box);
  const [across, down] = [aim[0] - x, aim[1] - y];
  const share = Math.min(box.width / Math.abs(across), box.height / Math.abs(down)) / 2;
  return [x + across * share, y + down * share];
};
