// Turns the mouse, fingers and keys into moves of an orbit.

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(change: (orbit: import("./orbit.js").Orbit) => void) => void} move
 * @param {() => void} reset
 */
export function followGestures(canvas, move, reset) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  canvas.onpointerdown = ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, { x, y });
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  canvas.onpointermove = ({ pointerId, x, y, buttons, shiftKey }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    pointers.set(pointerId, { x, y });
    const [across, down] = [x - last.x, y - last.y].map((pixels) => pixels / canvas.clientHeight / pointers.size);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    move((orbit) => {
      orbit[other || buttons !== 1 || shiftKey ? "pan" : "turn"](across, down);
      if (other) orbit.zoom(Math.hypot(last.x - other.x, last.y - other.y, 1) / Math.hypot(x - other.x, y - other.y, 1));
    });
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    // A wheel's notch is about 100 pixels or 3 lines, and a trackpad sends many small steps. Its pinch comes with Ctrl.
    const notches = event.deltaY / (event.deltaMode ? 3 : event.ctrlKey ? 15 : 100);
    move((orbit) => orbit.zoom(1.15 ** Math.min(Math.max(notches, -3), 3)));
  };
  canvas.oncontextmenu = () => false;
  window.onkeydown = (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey, target } = event;
    if (ctrlKey || metaKey || altKey || target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
    const step = 0.03;
    if (key in arrows) move((orbit) => orbit[shiftKey ? "pan" : "turn"](step * arrows[key][0], step * arrows[key][1]));
    else if (["+", "=", "-"].includes(key)) move((orbit) => orbit.zoom(key === "-" ? 1.15 : 1 / 1.15));
    else if (key === "Home") reset();
    else return;
    event.preventDefault();
  };
}
