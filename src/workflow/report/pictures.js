// Visibility and error maps, from the page's hidden images. They must have loaded.
import { find, modeOf, truthName } from "./page.js";

/** @typedef {HTMLImageElement | HTMLCanvasElement} Picture */

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(canvas: HTMLCanvasElement, source: Picture, crop?: number[]) => HTMLCanvasElement} */
export function paint(canvas, source, [x, y, width, height] = [0, 0, source.width, source.height]) {
  Object.assign(canvas, { width, height });
  contextOf(canvas).drawImage(source, -x, -y);
  return canvas;
}

/** @type {(image: Picture) => ImageData} */
function pixelsOf(image) {
  return contextOf(paint(document.createElement("canvas"), image)).getImageData(0, 0, image.width, image.height);
}

/** @type {Uint8ClampedArray[] | undefined} */
let truthAndJudged;

/** @type {(truth: number, excess: number) => number[]} The colours of the `error` view, from bytes. */
function heatColor(truth, excess) {
  const [grey, share] = [25.5 + 0.35 * truth, Math.min(2 * Math.abs(excess) / 255, 1)];
  return (excess > 0 ? [255, 51, 31] : [38, 115, 255]).map((full) => grey + share * (full - grey));
}

/** @type {(canvas: HTMLCanvasElement) => HTMLCanvasElement} From -50% to 50%: in true light above, and true shadow below. */
export function paintScale(canvas) {
  const colors = [255, 0].flatMap((truth) => Array.from({ length: 257 }, (_, step) => [...heatColor(truth, step - 128), 255]));
  contextOf(Object.assign(canvas, { width: 257, height: 2 })).putImageData(new ImageData(Uint8ClampedArray.from(colors.flat()), 257), 0, 0);
  return canvas;
}

/** @type {(image: Picture) => HTMLCanvasElement} */
function errorMap(image) {
  const [truth, judged] = truthAndJudged ??= ["#truth", "#judged"].map((id) => pixelsOf(find(id)).data);
  const map = pixelsOf(image);
  const seen = map.data;
  for (let at = 0; at < seen.length; at += 4) {
    const [red, green, blue] = [seen[at] - truth[at], seen[at + 1] - truth[at + 1], seen[at + 2] - truth[at + 2]];
    const excess = (red + green + blue < 0 ? -1 : 1) * (Math.abs(red) + Math.abs(green) + Math.abs(blue)) / 3;
    const grey = (truth[at] + truth[at + 1] + truth[at + 2]) / 3;
    if (judged[at]) seen.set(heatColor(grey, excess), at);
    else seen.fill(7.65 + 0.12 * grey, at, at + 3);
  }
  const canvas = paint(document.createElement("canvas"), image);
  contextOf(canvas).putImageData(map, 0, 0);
  return canvas;
}

/** @type {(name: string, mode: string) => HTMLImageElement} */
const imageOf = (name, mode) => find(`#${CSS.escape(name === truthName ? "truth" : `${name}/${modeOf(name, mode)}`)}`);

/** @type {Map<string, {mode: string, map: Picture}>} By name. Only one mode's are kept, since phones limit canvases. */
const errorMaps = new Map();

/** @type {(name: string, mode: string, kind: string) => Picture} The truth has no error, so it shows itself. */
export function pictureOf(name, mode, kind) {
  if (kind === "visibility" || name === truthName) return imageOf(name, mode);
  const kept = errorMaps.get(name);
  const map = kept?.mode === mode ? kept.map : errorMap(imageOf(name, mode));
  errorMaps.set(name, { mode, map });
  return map;
}

/** @type {(name: string, mode: string, kind: string, output: string) => string} */
export const commandOf = (name, mode, kind, output) =>
  `${imageOf(name, mode).dataset.command} --view ${name === truthName ? "reference" : kind} -o ${output}`;
