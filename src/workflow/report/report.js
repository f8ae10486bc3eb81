// Draws the page from its state, and changes that by mouse, finger or key.
import { add, clamp, figureOf, find, labelOf, modeOf, nameOf, names, rows, rowsWithMaps, truthName } from "./page.js";
import { commandOf, paint, paintScale, pictureOf } from "./pictures.js";
import { drawPlot } from "./plot.js";
import { savePicture } from "./saved_picture.js";
import { addressOf, movedCrop, stateOf } from "./state.js";

/** @typedef {import("./state.js").State} State */

const wipe = find("#wipe");
const sides = /** @type {const} */ (["left", "right"]);
/** @type {State} */
let state;
/** @type {HTMLButtonElement[]} The close-ups' boxes in the wipe. */
let markers = [];
let chosenCrop = 0;

function markBestFigures() {
  for (let column = 1; column < rows[0].cells.length; ++column) {
    const cells = rowsWithMaps.map((row) => row.cells[column]);
    const least = Math.min(...cells.map((cell) => Number(cell.textContent)));
    const best = cells.filter((cell) => Number(cell.textContent) === least);
    if (best.length <= cells.length / 2) best.forEach((cell) => cell.classList.add("best"));
  }
}

function showControls() {
  for (const [name, value] of [["mode", state.mode], ["kind", state.kind]]) find(`[name=${name}][value=${value}]`).checked = true;
  for (const name of /** @type {const} */ ([...sides, "split"])) find(`[name=${name}]`).value = state[name];
  wipe.style.setProperty("--split", `${state.split}%`);
  find("#wipe-scale").hidden = state.kind !== "error";
  const { width, height } = find("#truth");
  state.crops.forEach(([x, y, across, down], index) => {
    const [left, top, wide, high] = [x / width, y / height, across / width, down / height].map((share) => `${100 * share}%`);
    Object.assign(markers[index].style, { left, top, width: wide, height: high });
    markers[index].ariaPressed = String(index === chosenCrop);
  });
  find("#chosen-crop").replaceChildren();
  for (const side of sides) addFigure(find("#chosen-crop"), state[side], state.kind, state.crops[chosenCrop]);
}

function showPlot() {
  const plotted = (rowsWithMaps.length > 0 ? rowsWithMaps : rows).map(nameOf);
  drawPlot(find("#plot"), plotted.map((name) => ({ name, time: figureOf(name, "time"), error: figureOf(name, modeOf(name, state.mode)) })));
}

function showWipe() {
  for (const side of sides) {
    paint(find(`#${side}-picture`), pictureOf(state[side], state.mode, state.kind));
    find(`#${side}-command`).textContent = commandOf(state[side], state.mode, state.kind, `${side}.png`);
  }
}

/** @type {(parent: Element, name: string, kind: string, crop?: number[]) => Element} */
function addFigure(parent, name, kind, crop) {
  const figure = add(parent, "figure");
  paint(add(figure, "canvas"), pictureOf(name, state.mode, kind), crop);
  return add(figure, "figcaption", {}, labelOf(name));
}

function showCrops() {
  const section = find("#crops");
  section.replaceChildren();
  state.crops.forEach((crop, index) => {
    add(add(section, "h3", {}, `Close-up ${index + 1}`), "code", {}, `--crop ${crop}`);
    const grid = add(section, "div");
    for (const name of [truthName, ...names]) addFigure(grid, name, state.kind, crop);
  });
}

function showMaps() {
  find("#maps").replaceChildren();
  for (const name of names) {
    add(addFigure(find("#maps"), name, "error"), "span", {}, `${figureOf(name, modeOf(name, state.mode)).toFixed(2)}%`);
  }
}

/** @type {[() => void, (keyof State)[]][]} Each part of the page, and what it shows. */
const parts = [[showPlot, ["mode"]], [showMaps, ["mode"]], [showWipe, ["mode", "kind", ...sides]], [showCrops, ["mode", "kind", "crops"]]];

/** @type {(changes: Partial<State>) => void} */
function show(changes) {
  state = { ...state, ...changes };
  showControls();
  for (const [showPart, keys] of parts) {
    if (keys.some((key) => key in changes)) showPart();
  }
}

// Browsers limit how often the address may change, so a drag or a held key is recorded at its end.
const record = () => history.replaceState(null, "", addressOf(state));

/** @type {(x: number, y: number) => void} */
function moveChosenCrop(x, y) {
  show({ crops: state.crops.map((crop, index) => index === chosenCrop ? movedCrop(crop, x, y) : crop) });
}

/** @type {(event: PointerEvent) => number[]} In the picture's pixels. */
function pixelUnder({ clientX, clientY }) {
  const box = wipe.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top].map((offset) => offset * find("#truth").width / box.width);
}

/** @type {(percent: number) => void} */
const moveDivider = (percent) => show({ split: clamp(Math.round(10 * percent) / 10, 0, 100) });

// A drag moves the box that it starts on, or else the divider. A tap beside the boxes moves the chosen one there.
/** @type {(down: PointerEvent) => void} */
function followPointer(down) {
  if (!down.isPrimary) wipe.onpointercancel?.(down);  // A second finger begins a pinch.
  if (down.button !== 0 || !down.isPrimary) return;
  const before = state;
  const grabbed = markers.findIndex((marker) => marker.contains(/** @type {Node} */ (down.target)));
  if (grabbed >= 0) chosenCrop = grabbed;
  showControls();
  const [[cornerX, cornerY, width, height], [startX, startY]] = [state.crops[chosenCrop], pixelUnder(down)];
  const tapSlop = 5;  // CSS pixels.
  let isDrag = false;
  const stop = () => wipe.onpointermove = wipe.onpointerup = wipe.onpointercancel = null;
  wipe.setPointerCapture(down.pointerId);
  wipe.onpointermove = (/** @type {PointerEvent} */ move) => {
    const [x, y] = pixelUnder(move);
    const [across, upOrDown] = [move.clientX - down.clientX, move.clientY - down.clientY].map(Math.abs);
    if (!isDrag && Math.hypot(across, upOrDown) <= tapSlop) return;
    if (!isDrag && grabbed < 0 && move.pointerType === "touch" && upOrDown > across) return void stop();  // A scroll.
    isDrag = true;
    if (grabbed >= 0) moveChosenCrop(cornerX + x - startX, cornerY + y - startY);
    else moveDivider(100 * x / find("#truth").width);
  };
  wipe.onpointerup = () => {
    stop();
    if (!isDrag && grabbed < 0) moveChosenCrop(startX - width / 2, startY - height / 2);
    record();
  };
  wipe.onpointercancel = () => {  // The browser has taken the gesture.
    stop();
    show({ split: before.split, crops: before.crops });
  };
}

/** @type {Record<string, number[] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(index: number) => HTMLButtonElement} */
function addMarker(index) {
  const marker = add(wipe, "button", { type: "button", class: "marker", "aria-label": `Close-up ${index + 1}` });
  add(marker, "span", {}, index + 1);
  marker.addEventListener("focus", () => {
    chosenCrop = index;
    showControls();
  });
  marker.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const way = arrows[event.key];
    if (!way || event.altKey || event.metaKey) return;  // With those, arrows are Back and Forward.
    event.preventDefault();
    const [x, y, width] = state.crops[chosenCrop];
    const step = event.shiftKey ? 1 : Math.ceil(width / 4);
    moveChosenCrop(x + step * way[0], y + step * way[1]);
  });
  marker.addEventListener("keyup", record);
  return marker;
}

/** @param {Element} code */
function addCopyButton(code) {
  const button = add(/** @type {Element} */ (code.parentElement), "button", { type: "button", "aria-live": "polite" }, "Copy");
  button.onclick = async () => {
    getSelection()?.selectAllChildren(code);  // Ready for Ctrl+C, where a page may not use the clipboard.
    await navigator.clipboard?.writeText(code.textContent ?? "");
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  button.onblur = () => button.textContent = "Copy";
}

window.addEventListener("load", () => {
  markBestFigures();
  markers = stateOf("").crops.map((_, index) => addMarker(index));
  find("#wipe-scale").append(find(".scale").cloneNode(true));
  for (const ramp of document.querySelectorAll("canvas.ramp")) paintScale(/** @type {HTMLCanvasElement} */ (ramp));
  document.querySelectorAll(".command code").forEach(addCopyButton);
  find("#finding").style.setProperty("--aspect", find("#truth").width / find("#truth").height);
  for (const side of sides) {
    for (const name of [truthName, ...names]) add(find(`[name=${side}]`), "option", { value: name }, labelOf(name));
  }
  document.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    if (name === "split") moveDivider(Number(value));
    else show({ [name]: value });
  });
  document.addEventListener("change", record);
  wipe.addEventListener("pointerdown", followPointer);
  find("#save").addEventListener("click", () => savePicture(state));
  // `pageshow` follows `load`, and also comes after Back, when the browser may have set the controls as it saw fit.
  for (const type of ["pageshow", "hashchange"]) window.addEventListener(type, () => show(stateOf(location.hash)));
  window.addEventListener("pageshow", () => location.hash && scrollY === 0 && find("#finding").scrollIntoView());
  window.addEventListener("resize", showPlot);
});
