// Loads the scene, and joins the page's controls to its drawing.
import { Drawing } from "./drawing.js";
import { followGestures } from "./gestures.js";
import { Glb } from "./glb.js";
import { Orbit } from "./orbit.js";

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const form = document.forms[0];

/** @param {string} text */
function say(text) {
  element("[role=status]").textContent = text;
}

/** @param {Drawing} drawing */
function fillForm(drawing) {
  const { glb: { json, bake }, nodes, lights } = drawing;
  form.camera.replaceChildren(...[...nodes.keys()].filter((node) => "camera" in json.nodes[node]).map((node) =>
    new Option(json.nodes[node].name || `node ${node}`, `${node}`, false, node === bake.camera)));
  form.light.replaceChildren(...lights.flatMap(({ name, hasMask }, row) => hasMask ? [new Option(name, `${row}`)] : []));
  Object.assign(form.view.options[2], { disabled: !form.light.length, text: form.light.length ?
    "Shadowmask" : "Shadowmask: none is baked" });
  Object.assign(form.exposure, { min: bake.exposure - 6, max: bake.exposure + 6, step: 0.1, value: bake.exposure });
  const omissions = drawing.omissions();
  const lacksShadows = lights.some(({ type, hasMask, castShadows }) => type === "directional" && castShadows && !hasMask);
  Object.assign(element("details"), { hidden: !omissions.length, open: lacksShadows });
  element("summary").textContent = `What this page cannot show (${omissions.length})`;
  element("ul").replaceChildren(...omissions.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

/** @param {Glb} glb */
async function show(glb) {
  const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This page needs WebGL 2.");
  let drawing = new Drawing(gl, glb);
  await drawing.upload();
  fillForm(drawing);
  let orbit = new Orbit(drawing, glb.bake.camera);
  let frame = 0;
  const draw = () => {
    form.stops.value = `${Number(form.exposure.value).toFixed(1)} stops`;
    form.light.parentElement.hidden = form.view.selectedIndex !== 2;
    if (canvas.hidden) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    drawing.draw({
      viewFromWorld: orbit.worldFromView.inverse(),
      clipFromView: orbit.clipFromView(canvas.width / canvas.height),
      view: form.view.selectedIndex,
      light: Number(form.light.value),
      exposure: 2 ** form.exposure.value,
    });
  };
  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  };
  const reset = () => {
    orbit = new Orbit(drawing, Number(form.camera.value));
    redraw();
  };
  const begin = () => {
    canvas.hidden = element("#controls").hidden = false;
    element("#chooser").hidden = true;
    draw();
    say("Drag to orbit, right-drag or use two fingers to pan, scroll or pinch to zoom. Keys: arrows, Shift, + and −, Home.");
  };
  followGestures(canvas, (change) => {
    change(orbit);
    redraw();
  }, reset);
  form.oninput = window.onresize = redraw;
  form.camera.onchange = form.home.onclick = reset;
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();  // Asks for it back.
    canvas.hidden = true;
    say("The browser has taken the GPU from this page, perhaps for lack of memory. If the picture does not return, reload the page.");
  });
  canvas.addEventListener("webglcontextrestored", () => {
    drawing = new Drawing(gl, glb);
    drawing.upload().then(begin, askForFile);
  });
  begin();
}

/** @param {Error} error */
function askForFile(error) {
  say(error.message);
  element("#chooser").hidden = false;
}

/** @param {Blob | Response} source */
async function load(source) {
  if (source instanceof Response && !source.ok)
    throw new Error(`The server has no scene.glb beside this page (${source.status}). Upload it, or choose it here.`);
  await show(new Glb(await source.arrayBuffer()));
}

form.file.onchange = () => load(form.file.files[0]).catch(askForFile);
fetch(document.body.dataset.scene ?? "").then(load, () => {
  throw new Error("The scene is too large to be part of this page. Choose the scene.glb that lies beside it.");
}).catch(askForFile);
