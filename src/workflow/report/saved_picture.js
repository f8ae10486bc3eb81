// The wipe as a PNG that explains itself.
import { find, labelOf } from "./page.js";
import { contextOf } from "./pictures.js";

/**
 * At full size, with the divider but without the boxes. A strip below names the sides, and has the error's scale.
 * @param {import("./state.js").State} state
 */
export function savePicture(state) {
  const { width, height } = find("#truth");
  const line = Math.round(Math.max(width / 50, 14));  // Pixels.
  const hasScale = state.kind === "error";
  const canvas = Object.assign(document.createElement("canvas"), { width, height: height + (hasScale ? 5 : 3) * line });
  const context = contextOf(canvas);
  const colorOf = (/** @type {string} */ name) => getComputedStyle(document.body).getPropertyValue(name);
  context.fillStyle = colorOf("--page");
  context.fillRect(0, 0, width, canvas.height);
  const split = Math.round(width * state.split / 100);
  context.drawImage(find("#right-picture"), 0, 0);
  if (split > 0) context.drawImage(find("#left-picture"), 0, 0, split, height, 0, 0, split, height);
  const shown = /** @type {const} */ (["left", "right"]).filter((side) => split !== (side === "left" ? 0 : width));
  context.fillStyle = colorOf("--sun");
  if (shown.length === 2) context.fillRect(split - 1, 0, 2, height);

  context.font = `${0.8 * line}px system-ui, sans-serif`;
  /** @type {(text: string, textAlign: "left" | "center" | "right", row: number, share: number) => void} */
  const write = (text, textAlign, row, share) => Object.assign(context, { textAlign })
    .fillText(text, { left: line / 2, center: width / 2, right: width - line / 2 }[textAlign], height + row * line, share * width);
  for (const side of shown) write(labelOf(state[side]), side, 1.1, 0.45);
  context.fillStyle = colorOf("--text");
  const choices = [...document.querySelectorAll("nav :checked")].map(({ parentElement }) => parentElement?.textContent);
  write([find("h1").textContent, ...choices].join(" · "), "center", 2.4, 0.95);
  if (hasScale) {
    context.imageSmoothingEnabled = false;
    context.drawImage(find(".ramp"), line / 2, height + 2.9 * line, width - line, 0.8 * line);
    write("−50%, too dark", "left", 4.6, 0.4);
    write("0", "center", 4.6, 0.1);
    write("too bright, +50%", "right", 4.6, 0.4);
  }
  const download = `${[...shown.map((side) => labelOf(state[side])), state.mode, state.kind].join("-")}.png`;
  Object.assign(document.createElement("a"), { download, href: canvas.toDataURL() }).click();
}
