// Lamps that are live by default, because the scene has a dynamic model.
import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { withPage } from "./support/browser.js";
import { Builder } from "./support/gltf.js";
import { expectWithin, exportPicture, height, width } from "./support/pictures.js";
import { pictureOf, shown, toneMapped } from "./support/preview.js";
import { Folder, set } from "./support/program.js";
import { withThree } from "./support/three.js";
import { box } from "./support/yard.js";

/** Each is its middle, its half sides, and its colour if it is glass. */
function boxes(...list) {
  const file = new Builder();
  const nodes = list.map(([translation, halves, tint]) => {
    const material = file.add("materials", {
      pbrMetallicRoughness: { baseColorFactor: [...tint ?? [0.7, 0.7, 0.7], 1], metallicFactor: 0 },
      extensions: { KHR_materials_specular: { specularFactor: 0 }, ...tint && { KHR_materials_transmission: { transmissionFactor: 1 } } },
    });
    return file.add("nodes", { translation, mesh: file.add("meshes", { primitives: [box(file, halves, material)] }) });
  });
  Object.assign(file.json, { scene: 0, scenes: [{ nodes }], extensionsUsed: ["KHR_materials_specular", "KHR_materials_transmission"] });
  return file.glb();
}

// Two rooms with no ceiling or front. The wall between them is at x = 0, and all lamps are in the left one.
const folder = new Folder();
folder.write("rooms.glb", boxes([[0, -0.1, 0], [4, 0.1, 2]], [[0, 1.5, -2.1], [4, 1.5, 0.1]], [[0, 1.5, 0], [0.1, 1.5, 2]],
  [[-3, 0.4, -1], [0.3, 0.4, 0.3]],
  [[-2, 2, 0.5], [0.02, 0.02, 0.02]], [[-2, 2, 0.35], [0.06, 0.06, 0.005], [0.2, 1, 0.2]]));  // A bulb, and a pane behind it.
folder.write("carts.glb", boxes([[-1, 0.4, -0.8], [0.4, 0.4, 0.4]], [[2, 0.4, -0.8], [0.4, 0.4, 0.4]]));
const lamps = [
  '{name = "bulb", type = "point", position = [-2, 2, 0.5], intensity = 3, size = 0.05, range = 6}',
  '{type = "spot", position = [-3, 2.5, 1.5], direction = [1, -0.8, -0.5], intensity = 6, color = [1, 0.5, 0.2]}',
];
// More than a texel has channels, and than WebGL has texture units.
const more = Array.from({ length: 18 }, (_, index) =>
  `{type = "point", position = [${-3.5 + index % 6 / 2}, 2.2, ${Math.floor(index / 6) - 0.75}], intensity = 0.3}`);
for (const [name, lights] of Object.entries({ few: lamps, many: [...lamps, ...more] })) {
  // The loader draws no lamp shadows of dynamic models, and the page does not draw those models at all.
  folder.write(`${name}.toml`, `format = 1
    sky = {intensity = 0}
    bake = {samples = 16, bounces = 1}
    camera = [{name = "front", position = [0, 3, 6], target = [0, 0.8, 0], fov = 45}]
    model = [{file = "rooms.glb"}, {file = "carts.glb", dynamic = true, cast_shadows = false}]
    light = [${lights.join()}]`);
  folder.gnomon("bake", `${name}.toml`, "-o", name);
}

/** By the masks, whose penumbras are wider than those of Gnomon's real-time filter. */
const expected = (name, ...changes) => exportPicture(folder, name, { live: true }, ...set("shadowmask.mode=static", ...changes));

/** The right room's light as a share of the left one's. */
function leak(picture) {
  const sum = (isRight) => picture.reduce((total, value, index) =>
    index % 4 < 3 && (index >> 2) % width > 0.53 * width === isRight ? total + value : total, 0);
  return sum(true) / sum(false);
}

function expectAlike(context, name, percent, picture, reference) {
  expectWithin(context, name, percent, picture, reference);
  assert.ok(leak(picture) < leak(reference) + 0.002, `${name} leaks ${leak(picture)}, and Gnomon ${leak(reference)}`);
}

test("walls stop the lamps in three.js, on static and dynamic surfaces", (context) => withThree(folder, async (draw) => {
  for (const name of ["few", "many"]) {
    const reference = expected(name);
    expectAlike(context, `three.js ${name} lamps`, 1, await draw(name, { live: true, moved: name === "few" }), reference);
  }
  const position = [2.5, 2, 1];
  expectAlike(context, "three.js carried lamp", 1, await draw("few", { live: true, lamp: { name: "bulb", position } }),
    expected("few", `light.bulb.position=[${position}]`));
}));

test("the preview shows the lamps' light, and walls stop it", (context) => withPage(async (page) => {
  for (const name of ["few", "many"]) {
    await page.goto(pathToFileURL(folder.path(name, "preview.html")).href);
    await shown(page);
    const reference = expected(name, "model.1.position=[0, -100, 0]");
    expectAlike(context, `preview ${name} lamps`, 2, await pictureOf(page), reference.map(toneMapped));
  }
}, { viewport: { width, height } }));
