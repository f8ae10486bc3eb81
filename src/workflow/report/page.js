// The table holds the report's figures, and the hidden images its pictures. All else on the page is drawn from them.

/** @type {(selector: string) => any} The page has every element that is asked for. */
export const find = (selector) => document.querySelector(selector);

/** @type {(parent: Element, tag: string, attributes?: Record<string, string | number>, text?: string | number) => any} */
export function add(parent, tag, attributes = {}, text = "") {
  const child = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  child.textContent = String(text);
  return child;
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

/** @type {HTMLTableRowElement[]} */
export const rows = [...find("tbody").querySelectorAll("[data-name]")];
export const rowsWithMaps = rows.filter((row) => "hasMaps" in row.dataset);
/** @type {(row: HTMLElement) => string} */
export const nameOf = (row) => row.dataset.name ?? "";
export const names = rows.map(nameOf);

/** Stands for the truth where a technique's name may. A technique's file can have any other name. */
export const truthName = "";
/** @type {(name: string) => string} */
export const labelOf = (name) => name || "truth";

/** @type {(name: string, mode: string) => string} The baseline is the mask, whatever the others are shown with. */
export const modeOf = (name, mode) => rowsWithMaps.some((row) => nameOf(row) === name) ? mode : "mask";

/** @type {(name: string, column: string) => number} Not rounded. */
export const figureOf = (name, column) =>
  Number(rows[names.indexOf(name)].querySelector(`[data-column=${column}]`)?.getAttribute("data-value"));
