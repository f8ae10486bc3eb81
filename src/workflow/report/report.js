"use strict";
// The table and the hidden grey images hold the data. All else on the page is drawn from them.

/** @typedef {HTMLImageElement | HTMLCanvasElement} Picture */
/** @typedef {{left: number, middle: number, width: number}} LabelBox */

/** @type {(id: string) => any} The page has every id that is asked for. */
const byId = (id) => document.getElementById(id);
const rows = [...document.querySelectorAll("tr")].filter((row) => row.matches("tbody tr"));
const names = rows.map((row) => row.dataset.name ?? "");
/** @type {number[][]} Each is x, y, width and height. */
const crops = JSON.parse(byId("crops").dataset.crops);
/** @type {(group: string) => string} */
const chosen = (group) => /** @type {HTMLInputElement} */ (document.querySelector(`input[name=${group}]:checked`)).value;
/** @type {(name: string, column: string) => number} */
const figureOf = (name, column) => Number(rows[names.indexOf(name)].querySelector(`[data-column=${column}]`)?.textContent);
/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(parent: Element, tag: string, attributes?: Record<string, string | number>, text?: string | number) => any} */
function add(parent, tag, attributes = {}, text = "") {
  const child = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  child.textContent = String(text);
  return child;
}

/** @type {(canvas: HTMLCanvasElement, source: Picture, crop?: number[]) => HTMLCanvasElement} */
function paint(canvas, source, [x, y, width, height] = [0, 0, source.width, source.height]) {
  Object.assign(canvas, { width, height });
  contextOf(canvas).drawImage(source, -x, -y);
  return canvas;
}

/** @type {(image: Picture) => ImageData} */
function pixelsOf(image) {
  return contextOf(paint(document.createElement("canvas"), image)).getImageData(0, 0, image.width, image.height);
}

/** @type {Uint8ClampedArray} */
let truth;
/** @type {Uint8ClampedArray} */
let judged;
/** @type {Map<string, HTMLCanvasElement>} */
let errorMaps = new Map();

// The colours of the `error` view.
/** @type {(image: Picture) => HTMLCanvasElement} */
function errorMap(image) {
  const map = pixelsOf(image);
  const seen = map.data;
  for (let at = 0; at < seen.length; at += 4) {
    const excess = judged[at] ? (seen[at] - truth[at]) / 255 : 0;
    const base = judged[at] ? 26 + 0.35 * truth[at] : 8 + 0.12 * truth[at];
    const share = Math.min(2 * Math.abs(excess), 1);
    seen[at] = base + share * ((excess > 0 ? 255 : 38) - base);
    seen[at + 1] = base + share * ((excess > 0 ? 51 : 115) - base);
    seen[at + 2] = base + share * ((excess > 0 ? 31 : 255) - base);
  }
  const canvas = paint(document.createElement("canvas"), image);
  contextOf(canvas).putImageData(map, 0, 0);
  return canvas;
}

/** @type {(name: string, kind?: string) => Picture} */
function pictureOf(name, kind = chosen("kind")) {
  const image = byId(name === "truth" ? name : `${name}/${chosen("mode")}`);
  if (kind === "visibility") return image;
  const map = errorMaps.get(name) ?? errorMap(image);
  errorMaps.set(name, map);
  return map;
}

function markBestFigures() {
  const rivals = rows.filter((row) => row.dataset.name !== "off");
  for (let column = 1; rivals.length > 0 && column < rivals[0].cells.length; ++column) {
    const cells = rivals.map((row) => row.cells[column]);
    const least = Math.min(...cells.map((cell) => Number(cell.textContent)));
    const best = cells.filter((cell) => Number(cell.textContent) === least);
    if (best.length <= cells.length / 2) best.forEach((cell) => cell.classList.add("best"));
  }
}

// Round ticks that span the values, and the place of a value between `from` and `to`.
/** @type {(values: number[], from: number, to: number) => {ticks: number[], place: (value: number) => number}} */
function axis(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max(high - low, 0.1 * high, 0.01) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.max(Math.ceil(low / step - 1.2), 0), Math.floor(high / step + 1.2)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(6)));
  return { ticks, place: (value) => from + ((to - from) * (value / step - first)) / (last - first) };
}

// Beside its point where there is room; else on the other side, or on a line above or below.
/** @type {(label: SVGTextElement, x: number, y: number, taken: LabelBox[]) => void} */
function placeLabel(label, x, y, taken) {
  const width = label.getComputedTextLength();
  const places = [0, -15, 15, -30, 30].flatMap((rise) => [[x + 10, y + rise], [x - 10 - width, y + rise]]);
  /** @type {(place: number[]) => boolean} */
  const isFree = ([left, middle]) => left + width < 1115 &&
    taken.every((box) => left > box.left + box.width || left + width < box.left || Math.abs(middle - box.middle) > 13);
  const [left, middle] = places.find(isFree) ?? places[0];
  taken.push({ left, middle, width });
  label.setAttribute("x", String(left));
  label.setAttribute("y", String(middle + 4));
}

function drawPlot() {
  const plot = byId("plot");
  plot.replaceChildren();
  const points = names.filter((name) => name !== "off" || names.length === 1)
    .map((name) => ({ name, time: figureOf(name, "time"), error: figureOf(name, chosen("mode")) }))
    .sort((a, b) => a.time - b.time);
  const x = axis(points.map((point) => point.time), 80, 1080);
  const y = axis(points.map((point) => point.error), 355, 25);
  for (const tick of x.ticks) {
    add(plot, "line", { x1: x.place(tick), x2: x.place(tick), y1: 25, y2: 355 });
    add(plot, "text", { x: x.place(tick), y: 378, "text-anchor": "middle" }, `${tick} ms`);
  }
  for (const tick of y.ticks) {
    add(plot, "line", { x1: 80, x2: 1080, y1: y.place(tick), y2: y.place(tick) });
    add(plot, "text", { x: 68, y: y.place(tick) + 4, "text-anchor": "end" }, `${tick}%`);
  }
  const front = points.filter((point, index) => points.slice(0, index).every((faster) => faster.error > point.error));
  add(plot, "polyline", { points: front.map((point) => `${x.place(point.time)},${y.place(point.error)}`).join(" ") });
  const taken = points.map((point) => ({ left: x.place(point.time) - 6, middle: y.place(point.error), width: 12 }));
  for (const { name, time, error } of points) {
    const family = name.startsWith("msm") ? "moments" : "other";
    const dot = add(plot, "circle", { cx: x.place(time), cy: y.place(error), r: 5.5, class: family });
    add(dot, "title", {}, `${name}: ${error}%, ${time} ms`);
    placeLabel(add(plot, "text", { class: family }, name), x.place(time), y.place(error), taken);
  }
}

function drawWipe() {
  for (const side of ["left", "right"]) paint(byId(`${side}-picture`), pictureOf(byId(side).value));
  document.querySelectorAll(".marker").forEach((marker) => marker.remove());
  const { width, height } = byId("truth");
  crops.forEach(([x, y, across, down], index) => {
    const style = `left:${100 * x / width}%;top:${100 * y / height}%;width:${100 * across / width}%;height:${100 * down / height}%`;
    add(byId("wipe"), "div", { class: "marker", style }, index + 1);
  });
}

/** @type {(parent: Element, name: string, picture: Picture, crop?: number[]) => Element} */
function addFigure(parent, name, picture, crop) {
  const figure = add(parent, "figure");
  paint(add(figure, "canvas"), picture, crop);
  return add(figure, "figcaption", {}, name);
}

function drawCrops() {
  byId("crops").replaceChildren();
  crops.forEach((crop, index) => {
    add(byId("crops"), "h3", {}, `${index + 1}: at pixel ${crop[0]}, ${crop[1]}`);
    const grid = add(byId("crops"), "div");
    for (const name of ["truth", ...names]) addFigure(grid, name, pictureOf(name), crop);
  });
}

function drawMaps() {
  byId("maps").replaceChildren();
  for (const name of names) {
    const caption = addFigure(byId("maps"), name, pictureOf(name, "error"));
    add(caption, "span", {}, `${figureOf(name, chosen("mode")).toFixed(2)}%`);
  }
}

/** @type {(event: MouseEvent) => void} */
function moveFirstCrop(event) {
  const box = byId("wipe").getBoundingClientRect();
  const { width, height } = byId("truth");
  /** @type {(share: number, size: number, whole: number) => number} */
  const corner = (share, size, whole) => Math.max(Math.min(Math.round(share * whole - size / 2), whole - size), 0);
  crops[0][0] = corner((event.clientX - box.left) / box.width, crops[0][2], width);
  crops[0][1] = corner((event.clientY - box.top) / box.height, crops[0][3], height);
  drawWipe();
  drawCrops();
}

function drawAll() {
  errorMaps = new Map();
  [drawPlot, drawWipe, drawCrops, drawMaps].forEach((draw) => draw());
}

window.addEventListener("load", () => {
  [truth, judged] = ["truth", "judged"].map((id) => pixelsOf(byId(id)).data);
  for (const [side, first] of [["left", names[0]], ["right", "truth"]]) {
    for (const name of ["truth", ...names]) add(byId(side), "option", {}, name);
    byId(side).value = first;
    byId(side).addEventListener("change", drawWipe);
  }
  byId("mode").addEventListener("change", drawAll);
  byId("kind").addEventListener("change", () => [drawWipe, drawCrops].forEach((draw) => draw()));
  byId("split").addEventListener("input", () => byId("wipe").style.setProperty("--split", `${byId("split").value}%`));
  byId("wipe").addEventListener("dblclick", moveFirstCrop);
  markBestFigures();
  drawAll();
});
