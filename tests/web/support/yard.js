// A scene with a bit of everything that an export must keep. Its materials are Lambertian, so all engines agree on them.
import fs from "node:fs";
import path from "node:path";
import { Builder } from "./gltf.js";
import { root } from "./program.js";

const turn = (degrees, [x, y, z] = [0, 1, 0]) =>
  [...[x, y, z].map((axis) => axis * Math.sin(degrees * Math.PI / 360)), Math.cos(degrees * Math.PI / 360)];

/** Each face is its middle and two half sides. */
function quads(file, faces, material) {
  const corners = faces.flatMap((face) => [[-1, -1], [1, -1], [1, 1], [-1, 1]].map((signs) => [...face, ...signs]));
  const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const cross = (a, b) => [0, 1, 2].map((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]);
  const attribute = (value) => file.accessor(corners.map((corner) => value(...corner)));
  return {
    material,
    indices: file.accessor(faces.flatMap((_, face) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * face + corner)), 5123),
    attributes: {
      POSITION: attribute((middle, u, v, s, t) => middle.map((value, axis) => value + s * u[axis] + t * v[axis])),
      NORMAL: attribute((_, u, v) => unit(cross(u, v))),
      TANGENT: attribute((_, u) => [...unit(u), 1]),
      TEXCOORD_0: attribute((_, u, v, s, t) => [(1 + s) / 2, (1 - t) / 2]),
    },
  };
}

export function box(file, halves, material) {
  const along = (axis, sign) => halves.map((half, index) => index === axis % 3 ? sign * half : 0);
  const faces = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [along(axis, sign), along(axis + 1, sign), along(axis + 2, 1)]));
  return quads(file, faces, material);
}

export function yard() {
  const file = new Builder();
  const material = (name, color, more = {}, surface = {}) => file.add("materials", {
    name, pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0, ...surface },
    extensions: { KHR_materials_specular: { specularFactor: 0 } }, ...more,
  });
  const picture = fs.readFileSync(path.join(root, "assets/models/textures/plaster.png"));
  file.add("textures", { source: file.add("images", { name: "plaster", bufferView: file.view(picture), mimeType: "image/png" }) });
  const wood = material("wood", [0.9, 0.6, 0.3], { extras: { sound: "knock" } }, { baseColorTexture: { index: 0 } });
  const cloth = material("cloth", [0.3, 0.7, 0.8], { doubleSided: true });
  const paint = material("paint", [0.8, 0.8, 0.8], { doubleSided: true });
  const mesh = (name, ...primitives) => file.add("meshes", { name, primitives });
  const node = (name, more) => file.add("nodes", { name, ...more });

  const floor = quads(file, [[[0, 0, 0], [8, 0, 0], [0, 0, -8]]], material("paving", [0.6, 0.6, 0.55]));
  floor.attributes.TEXCOORD_1 = file.accessor([[-8, 8], [8, 8], [8, -8], [-8, -8]]);  // Its x and z.
  const crate = mesh("crate", box(file, [0.5, 0.5, 0.5], wood));
  const sheet = mesh("sheet", quads(file, [[[0, 1, 0], [1, 0, 0], [0, 1, 0]]], cloth));
  const crates = [
    { translation: [-1, 0.5, 2] },
    { translation: [1.2, 0.5, 1], rotation: turn(30), extras: { loot: ["coin"] } },
    { translation: [-3.5, 1, -1], scale: [2, 2, 2], extensions: { TEST_physics: { mass: 80 } } },
    { translation: [0.2, 0.2, 3.2], scale: [0.4, 0.4, 0.4] },
    { translation: [3.4, 0.5, 2], scale: [-1, 1, 1.5] },
  ].map((place, index) => node(`Crate ${index}`, { mesh: crate, ...place }));
  const posts = [-2, -1, 0, 1, 2];
  const instancing = { attributes: {
    TRANSLATION: file.accessor(posts.map((step) => [1.3 * step, 1.25, -3])),
    ROTATION: file.accessor(posts.map((step) => turn(20 * step))),
  } };
  const drone = node("Drone", { mesh: crate, translation: [0, 2.6, 0], scale: [0.6, 0.6, 0.6] });
  const children = [
    node("Ground", { mesh: mesh("ground", floor) }),
    node("Crates", { children: crates }),
    node("Posts", { mesh: mesh("post", box(file, [0.25, 1.25, 0.25], paint)), extensions: { EXT_mesh_gpu_instancing: instancing } }),
    node("Sheet", { mesh: sheet, translation: [3, 0, -0.5] }),
    node("Sheet from behind", { mesh: sheet, translation: [-1, 0, -0.8], rotation: turn(170) }),
    drone,
    node("Lamp", { translation: [-2.2, 1, 1.4], extensions: { KHR_lights_punctual: { light: 1 } } }),
  ];
  const roots = [
    node("Yard", { children, translation: [1, 0, -0.5], rotation: turn(8), extras: { level: 3 } }),
    node("Sun", { rotation: [-0.39, 0.37, 0.17, 0.8258934], extensions: { KHR_lights_punctual: { light: 0 } } }),
    node("Eye", { camera: 0, translation: [1, 4, 7.5], rotation: turn(-24, [1, 0, 0]) }),
  ];
  const samplers = [{ input: file.accessor([0, 2]), output: file.accessor([[0, 2.6, 0], [1, 3, 0]]) }];
  Object.assign(file.json, {
    scene: 0,
    scenes: [{ name: "Level", nodes: roots, extras: { music: "calm" } }],
    animations: [{ name: "Hover", samplers, channels: [{ sampler: 0, target: { node: drone, path: "translation" } }] }],
    cameras: [{ name: "Eye", type: "perspective", perspective: { yfov: 0.8, znear: 0.1, zfar: 100 } }],
    extras: { author: "test" },
    extensionsUsed: ["KHR_materials_specular", "KHR_lights_punctual", "EXT_mesh_gpu_instancing", "TEST_physics"],
    extensions: {
      KHR_lights_punctual: { lights: [
        { name: "Sun", type: "directional", intensity: 2049 },
        { name: "Lamp", type: "point", color: [1, 0.5, 0.2], intensity: 1366 },
      ] },
      TEST_physics: { gravity: -9.8 },
    },
  });
  file.json.asset.copyright = "Nobody";
  return file;
}

/**
 * Writes yard.glb and two scenes of it. `yard.toml` has it alone. `town.toml` moves it, and adds OBJ models: a room whose
 * thin walls cut the ground's triangles, and a cut-out. Its atlas has several pages.
 */
export function writeScenes(folder) {
  folder.write("yard.glb", yard().glb());
  fs.cpSync(path.join(root, "tests/data/cases"), folder.path("cases"), { recursive: true });
  const settings = "format = 1\nshadow = {max_distance = 7}\n";
  folder.write("yard.toml", `${settings}model = [{file = "yard.glb"}]\nbake = {samples = 32, bounces = 2}`);
  folder.write("town.toml", `${settings}bake = {samples = 32, bounces = 2, max_atlas_size = 96}
    camera = [{name = "wide", position = [23, 5, 9], target = [21, 0.5, 0], fov = 50}]
    model = [
      {file = "yard.glb", position = [20, 0, 0], rotation = [0, 10, 0]},
      {file = "cases/room.obj", position = [26, 0, -4.5], scale = 0.6},
      {file = "cases/lattice.obj", position = [24.5, 0.6, 4], rotation = [70, 0, 0]},
      {file = "cases/box.obj", position = [17, 0.5, 2], cast_shadows = false},
      {file = "cases/box.obj", position = [16, 0.5, -4]},
      {file = "cases/box.obj", position = [22.5, 0.4, 4.5], scale = 0.5, dynamic = true, spin = [0, 45, 0]},
    ]
    light = [{name = "torch", type = "point", position = [23, 1.5, 3], intensity = 1, bake = "off", cast_shadows = false}]`);
}
