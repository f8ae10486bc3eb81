// Visibility and error maps, from the page's hidden images. They must have loaded.
import { find, truthName } from "./page.js";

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

// The colours of the `error` view.
/** @type {(image: Picture) => HTMLCanvasElement} */
function errorMap(image) {
  const [truth, judged] = truthAndJudged ??= ["#truth", "#judged"].map((id) => pixelsOf(find(id)).data);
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

/** @type {(name: string, mode: string) => HTMLImageElement} */
const imageOf = (name, mode) => find(`#${CSS.escape(name === truthName ? "truth" : `${name}/${mode}`)}`);

/** @type {Map<string, {mode: string, map: Picture}>} By name. Only one mode's are kept, since phones limit canvases. */
const errorMaps = new Map();

/** @type {(name: string, mode: string, kind: string) => Picture} */
export function pictureOf(name, mode, kind) {
  if (kind === "visibility") return imageOf(name, mode);
  const kept = errorMaps.get(name);
  const map = kept?.mode === mode ? kept.map : errorMap(imageOf(name, mode));
  errorMaps.set(name, { mode, map });
  return map;
}

/** @type {(name: string, mode: string, kind: string) => string} */
export const commandOf = (name, mode, kind) => `${imageOf(name, mode).dataset.command} --view ${name === truthName ? "reference" : kind}`;
