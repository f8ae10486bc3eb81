// The page's controls: a camera that orbits, starting from the scene's own.
import { Drawing } from "./drawing.js";
import { Glb } from "./glb.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const statusLine = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const chooser = /** @type {HTMLElement} */ (document.getElementById("chooser"));
const form = document.forms[0];

class Orbit {
  /** @param {Drawing} drawing */
  constructor({ glb, nodes, draws }) {
    const camera = glb.json.cameras[glb.json.nodes[glb.bake.camera].camera];
    this.projection = camera[camera.type];
    const placed = /** @type {DOMMatrix} */ (nodes.get(glb.bake.camera));
    const { m11, m12, m13, m21, m22, m23, m31, m32, m33 } = placed;
    this.worldFromView = placed.scale(1 / Math.hypot(m11, m12, m13), 1 / Math.hypot(m21, m22, m23), 1 / Math.hypot(m31, m32, m33));
    // The camera turns about a point at the median depth of the meshes' middles.
    const viewFromWorld = this.worldFromView.inverse();
    const depths = draws.map(({ primitive, worldFromMesh }) => {
      const { min, max } = glb.json.accessors[primitive.attributes.POSITION];
      const middle = new DOMPoint(...[0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2));
      return Math.abs(viewFromWorld.multiply(worldFromMesh).transformPoint(middle).z);
    }).sort((a, b) => a - b);
    this.distance = depths[depths.length >> 1] || 1;
    this.orthographicZoom = 1;
  }

  /** @type {(across: number, down: number) => void} In heights of the picture. */
  turn(across, down) {
    const degrees = 180;
    const { m12, m22, m32 } = this.worldFromView;  // The world's up, in view space.
    this.worldFromView.translateSelf(0, 0, -this.distance).rotateAxisAngleSelf(m12, m22, m32, -degrees * across)
      .rotateAxisAngleSelf(1, 0, 0, -degrees * down).translateSelf(0, 0, this.distance);
  }

  /** @type {(across: number, down: number) => void} */
  pan(across, down) {
    this.worldFromView.translateSelf(-across * this.distance, down * this.distance, 0);
  }

  /** @param {number} factor on the distance */
  zoom(factor) {
    this.worldFromView.translateSelf(0, 0, (factor - 1) * this.distance);
    this.distance *= factor;
    this.orthographicZoom *= factor;
  }

  /** @param {number} aspect */
  clipFromView(aspect) {
    const { yfov, ymag, zfar } = this.projection;
    if (ymag) {
      const scale = 1 / (ymag * this.orthographicZoom);
      return [scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, -1 / (zfar + this.distance), 0, 0, 0, 0, 1];
    }
    const scale = 1 / Math.tan(yfov / 2);
    const near = this.distance / 200;  // With no far plane.
    return [scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0];
  }
}

/** @param {Blob | Response} source */
async function show(source) {
  const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This page needs WebGL 2.");
  const drawing = new Drawing(gl, new Glb(await source.arrayBuffer()));
  await drawing.upload();
  const orbit = new Orbit(drawing);
  const draw = () => {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    drawing.draw({
      viewFromWorld: orbit.worldFromView.inverse(),
      clipFromView: orbit.clipFromView(canvas.width / canvas.height),
      view: form.view.selectedIndex,
      exposure: 2 ** (drawing.glb.bake.exposure + Number(form.exposure.value)),
    });
  };
  let frame = 0;
  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = ({ buttons, shiftKey, movementX, movementY }) => {
    if (!buttons) return;
    orbit[buttons === 1 && !shiftKey ? "turn" : "pan"](movementX / canvas.clientHeight, movementY / canvas.clientHeight);
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    orbit.zoom(1.15 ** Math.sign(event.deltaY));
    redraw();
  };
  canvas.oncontextmenu = () => false;
  form.oninput = window.onresize = redraw;
  draw();
  chooser.hidden = true;
  statusLine.textContent = "Drag to orbit, right-drag to pan, scroll to zoom. Only baked surfaces and light are shown.";
}

/** @param {Error} error */
function report(error) {
  statusLine.textContent = error.message;
}

form.file.onchange = () => show(form.file.files[0]).catch(report);
fetch(document.body.dataset.scene ?? "").then((response) => show(response).catch(report), () => {
  statusLine.textContent = "The scene is too large to be part of this page. Choose the scene.glb that lies beside it.";
  chooser.hidden = false;
});
