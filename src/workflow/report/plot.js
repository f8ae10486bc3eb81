// Error against time. It is laid out in CSS pixels, so its text has one size at any width.
import { add } from "./page.js";

/** @typedef {{name: string, time: number, error: number}} Point */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const labelHeight = 16;

// Round ticks that span the values, and the place of a value between `from` and `to`.
/** @type {(values: number[], from: number, to: number) => {ticks: number[], place: (value: number) => number}} */
function axis(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const steps = Math.min(Math.max(Math.abs(to - from) / 75, 2), 7);
  const rough = Math.max(high - low, 0.1 * high, 0.01) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.max(Math.ceil(low / step - 1.2), 0), Math.floor(high / step + 1.2)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(6)));
  return { ticks, place: (value) => from + ((to - from) * (value / step - first)) / (last - first) };
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// The free place in `room` that is nearest to the point, level with it if possible.
/** @type {(width: number, x: number, y: number, room: Box, taken: Box[]) => Box} */
function placeForLabel(width, x, y, room, taken) {
  /** @type {(left: number, top: number) => Box} */
  const boxAt = (left, top) => ({ left, right: left + width, top, bottom: top + labelHeight });
  let [best, least] = [boxAt(room.left, room.top), Infinity];
  for (let top = room.top; top + labelHeight <= room.bottom; top += 2) {
    for (let left = room.left; left + width <= room.right; left += 2) {
      const cost = Math.hypot(Math.max(left - x, x - left - width, 0), 1.2 * (top + labelHeight / 2 - y));
      if (cost < least && !taken.some((box) => overlap(box, boxAt(left, top)))) [best, least] = [boxAt(left, top), cost];
    }
  }
  return best;
}

/** @type {(plot: SVGElement, name: string, family: string, x: number, y: number, room: Box, taken: Box[]) => void} */
function addLabel(plot, name, family, x, y, room, taken) {
  const label = add(plot, "text", { class: `label ${family}` }, name);
  for (let kept = name.length - 1; kept > 1 && label.getComputedTextLength() > (room.right - room.left) / 1.6; --kept) {
    label.textContent = `…${name.slice(-kept)}`;
  }
  const box = placeForLabel(label.getComputedTextLength() + 6, x, y, room, taken);
  taken.push(box);
  label.setAttribute("x", box.left + 3);
  label.setAttribute("y", box.bottom - 4);
  const [x2, y2] = [Math.min(Math.max(x, box.left), box.right), Math.min(Math.max(y, box.top), box.bottom)];
  if (Math.hypot(x2 - x, y2 - y) > 9) add(plot, "line", { class: "leader", x1: x, y1: y, x2, y2 });
}

/** @type {(plot: SVGElement, unsorted: Point[]) => void} */
export function drawPlot(plot, unsorted) {
  const points = [...unsorted].sort((a, b) => a.time - b.time || a.error - b.error);
  const width = plot.getBoundingClientRect().width;
  const height = Math.max(400, 100 + (width < 600 ? 22 : 10) * points.length);
  const room = { left: 50, right: width - 20, top: 34, bottom: height - 52 };
  plot.replaceChildren();
  plot.style.height = `${height}px`;

  const x = axis(points.map((point) => point.time), room.left, room.right);
  const y = axis(points.map((point) => point.error), room.bottom, room.top);
  for (const tick of x.ticks) {
    add(plot, "line", { x1: x.place(tick), x2: x.place(tick), y1: room.top, y2: room.bottom });
    add(plot, "text", { x: x.place(tick), y: room.bottom + 20, "text-anchor": "middle" }, tick);
  }
  for (const tick of y.ticks) {
    add(plot, "line", { x1: room.left, x2: room.right, y1: y.place(tick), y2: y.place(tick) });
    add(plot, "text", { x: room.left - 8, y: y.place(tick) + 4, "text-anchor": "end" }, tick);
  }
  add(plot, "text", { x: 12, y: 19 }, "Error, %");
  add(plot, "text", { x: (room.left + room.right) / 2, y: height - 11, "text-anchor": "middle" }, "Frame time, ms");

  const front = points.filter((point, index) => points.slice(0, index).every((faster) => faster.error > point.error));
  add(plot, "polyline", { points: front.map((point) => `${x.place(point.time)},${y.place(point.error)}`).join(" ") });
  const dots = points.map((point) => ({ ...point, cx: x.place(point.time), cy: y.place(point.error),
    family: front.includes(point) ? "unbeaten" : "beaten" }));
  const taken = dots.map(({ cx, cy }) => ({ left: cx - 6, right: cx + 6, top: cy - 6, bottom: cy + 6 }));
  for (const { name, family, cx, cy } of dots) addLabel(plot, name, family, cx, cy, { ...room, right: width - 2 }, taken);
  for (const { name, time, error, family, cx, cy } of dots) {
    add(add(plot, "circle", { cx, cy, r: 5, class: family }), "title", {}, `${name}: ${error.toFixed(2)}%, ${time.toFixed(1)} ms`);
  }
}
