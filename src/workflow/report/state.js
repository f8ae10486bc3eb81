// All that the reader has chosen. It lives in the address, after the #, and the controls only show it.
import { clamp, find, names, truthName } from "./page.js";

/**
 * @typedef {object} State
 * @property {string} mode
 * @property {string} kind
 * @property {string} left
 * @property {string} right
 * @property {number} split The divider's place, in percent.
 * @property {number[][]} crops Each is x, y, width and height.
 */

/** @type {(crop: number[], x: number, y: number) => number[]} With its corner as near to there as the picture allows. */
export function movedCrop([, , width, height], x, y) {
  const whole = find("#truth");
  return [clamp(Math.round(x), 0, whole.width - width), clamp(Math.round(y), 0, whole.height - height), width, height];
}

/** @type {(address: string) => State} A value that is missing or unknown gets its default. */
export function stateOf(address) {
  const given = new URLSearchParams(address.slice(1));
  /** @type {(key: string, choices: string[]) => string} */
  const choice = (key, choices) => choices.find((value) => value === given.get(key)) ?? choices[0];
  /** @type {(key: string, otherwise: number) => number} */
  const number = (key, otherwise) => [parseFloat(given.get(key) ?? "")].find(Number.isFinite) ?? otherwise;
  /** @type {number[][]} */
  const worstPlaces = JSON.parse(find("#crops").dataset.crops);
  return {
    mode: choice("mode", ["mask", "alone", "stretched"]),
    kind: choice("kind", ["visibility", "error"]),
    left: choice("left", [...names, truthName]),
    right: choice("right", [truthName, ...names]),
    split: clamp(number("split", 50), 0, 100),
    crops: worstPlaces.map((crop, index) => movedCrop(crop, number(`x${index + 1}`, crop[0]), number(`y${index + 1}`, crop[1]))),
  };
}

/** @type {(state: State) => string} It names every choice, so that it fits the report of a later run too. */
export function addressOf({ mode, kind, left, right, split, crops }) {
  const corners = crops.flatMap(([x, y], index) => [[`x${index + 1}`, `${x}`], [`y${index + 1}`, `${y}`]]);
  return `#${new URLSearchParams([...Object.entries({ mode, kind, left, right, split: `${split}` }), ...corners])}`;
}
