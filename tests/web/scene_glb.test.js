import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import zlib from "node:zlib";
import { exporter, extensionName as name, near } from "./support/export.js";
import { Builder, Glb } from "./support/gltf.js";
import { readExr } from "./support/pictures.js";
import { Folder, root } from "./support/program.js";
import { exportRoom } from "./support/room.js";
import { writeScenes, yard } from "./support/yard.js";

const folder = new Folder();
writeScenes(folder);
const exported = exporter(folder);

function withoutBake(object) {
  return JSON.parse(JSON.stringify(object, (key, value) => {
    if (key !== "extensions") return value;
    const others = Object.entries(value).filter(([extension]) => ![name, "MOZ_lightmap"].includes(extension));
    return others.length > 0 ? Object.fromEntries(others) : undefined;
  }));
}

test("an FBX becomes valid glTF, with its skin, animation, lights and camera", async () => {
  fs.copyFileSync(new URL("../data/blender/yard.fbx", import.meta.url), folder.path("blender.fbx"));
  const { json } = await exported("blender.fbx", "bake.texels_per_metre=2");
  assert.deepEqual([json.skins.length, json.animations.length, json.extensions.KHR_lights_punctual.lights.length], [1, 1, 2]);
  assert.ok(json.cameras.some((camera) => camera.name === "view"));
});

test("lines are left out, and a spot wider than glTF allows keeps its cone in the extension", async () => {
  exportRoom(folder);
  const { json, not_kept: notKept } = await exported("room.toml");
  assert.ok(json.meshes.every(({ primitives }) => primitives.every(({ mode = 4 }) => mode === 4)));
  assert.deepEqual(Object.keys(notKept), ["points and lines, which Gnomon does not draw"]);
  near(json.nodes.find((node) => node.name === "flood").extensions[name].light.cone, [50, 100].map((degrees) => degrees * Math.PI / 180));
});

test("a model keeps its tree, names, materials, extras, extensions, animations, lights and cameras", async () => {
  const source = new Glb(yard().glb());
  await source.expectValid();
  const { glb, json, not_kept: notKept } = await exported("yard.toml");
  assert.deepEqual(notKept, {});
  for (const key of ["scene", "scenes", "cameras", "extras"]) assert.deepEqual(json[key], source.json[key], key);
  assert.deepEqual(withoutBake(json).extensions, source.json.extensions);
  assert.equal(json.asset.copyright, "Nobody");
  assert.deepEqual(withoutBake(json.materials.slice(0, 4)), source.json.materials);
  assert.deepEqual(glb.view(json.images[0].bufferView), source.view(source.json.images[0].bufferView));

  // Only the drone's mesh and material are copies, since it moves and the other crates are baked.
  const outline = (node) => ({ ...withoutBake(node), mesh: null, ...node.name === "Posts" && { extensions: null } });
  assert.deepEqual(json.nodes.map(outline), source.json.nodes.map(outline));
  assert.equal(json.meshes.length, source.json.meshes.length + 1);
  assert.equal(json.materials[json.meshes[glb.node("Drone").mesh].primitives[0].material].extensions.MOZ_lightmap, undefined);
  for (const node of source.json.nodes.filter((each) => "mesh" in each)) {
    const before = source.corners(source.json.meshes[node.mesh].primitives[0]);
    const after = glb.corners(json.meshes[glb.node(node.name).mesh].primitives[0]);
    const attributes = Object.keys(before[0]);
    assert.deepEqual(after.map((corner) => attributes.map((key) => corner[key])), before.map(Object.values), node.name);
  }
  const [sampler, original] = [json, source.json].map((each) => each.animations[0].samplers[0]);
  assert.deepEqual(json.animations[0].channels, source.json.animations[0].channels);
  assert.deepEqual(glb.elements(sampler.output), source.elements(original.output));
});

test("the lightmap takes the next free UV set, under a standard name", async () => {
  const { glb, json } = await exported("yard.toml");
  const names = json.meshes.flatMap((mesh) => mesh.primitives.flatMap(({ attributes }) => Object.keys(attributes)));
  assert.deepEqual(names.filter((each) => !/^(POSITION|NORMAL|TANGENT|TEXCOORD_\d)$/.test(each)), []);
  const extensionsOf = (node) => json.materials[json.meshes[glb.node(node).mesh].primitives[0].material].extensions;
  assert.equal(extensionsOf("Ground").MOZ_lightmap.texCoord, 2);
  assert.equal(extensionsOf("Sheet").MOZ_lightmap.texCoord, 1);
  assert.deepEqual(extensionsOf("Sheet")[name], { front: { texCoord: 1, page: 0 }, back: { texCoord: 2, page: 0 } });
  assert.equal(json.images[json.textures[extensionsOf("Sheet").MOZ_lightmap.index].source].name, "lightmap-0");
});

test("instances stay instances, each with its own place in the atlas", async () => {
  const { glb } = await exported("yard.toml");
  const crates = [0, 1, 2, 3, 4].map((index) => glb.node(`Crate ${index}`));
  assert.equal(new Set(crates.map(({ mesh }) => mesh)).size, 1);
  const places = crates.map(({ extensions }) => extensions[name].placements[0]);
  assert.equal(new Set(places.map(({ offset }) => String(offset))).size, crates.length);
  assert.deepEqual(places[2], { scale: 1, offset: [0, 0], page: 0 });  // The largest.
  assert.ok(places[3].scale <= places[0].scale && places[0].scale < 1);
  const posts = glb.node("Posts").extensions;
  assert.equal(glb.elements(posts.EXT_mesh_gpu_instancing.attributes.TRANSLATION).length, 5);
  assert.equal(new Set(posts[name].placements.map(({ offset }) => String(offset))).size, 5);
});

test("without instances, the layers are the export's own pages", async () => {
  const { glb, json } = await exported("cases/table.obj", "bake.texels_per_metre=4");
  const { layers, pageSize: [width, height] } = json.extensions[name];
  const [light, mask] = [layers.irradiance, layers.shadowmask].map((layer) => zlib.inflateSync(glb.view(layer.bufferView)));
  const page = readExr(folder.read("out/lightmap-0.exr"));
  assert.equal(page.length, 4 * mask.length);
  for (let texel = 0; texel < mask.length; ++texel) {
    const bits = light.readUInt32LE(4 * texel);
    const at = 4 * ((height - 1 - Math.floor(texel / width)) * width + texel % width);
    const expected = page.subarray(at, at + 3);
    near([0, 9, 18].map((shift) => (bits >> shift & 511) * 2 ** ((bits >>> 27) - 24)), expected, Math.max(...expected) / 300 + 1e-7);
    near([mask[texel] / 255], [page[at + 3]], 1 / 400);
  }
});

test("several models are placed under nodes of their own, and cut triangles keep their attributes", async () => {
  const { glb, json } = await exported("town.toml");
  assert.ok(json.extensions[name].pages > 2);
  assert.deepEqual(json.scenes[0].nodes.map((node) => json.nodes[node].name).slice(0, 3), ["yard", "room", "lattice"]);
  near(glb.node("yard").translation, [20, 0, 0]);
  assert.deepEqual(glb.node("yard").extras, { music: "calm" });
  assert.equal(json.nodes[json.extensions[name].camera].name, "wide");
  assert.equal(json.nodes[json.extensions[name].sun.node].name, "Sun");
  assert.equal(json.extensions.KHR_lights_punctual.lights[glb.node("torch").extensions.KHR_lights_punctual.light].intensity, 683);
  assert.deepEqual(json.animations.map((animation) => animation.name), ["Hover", "box motion"]);

  const corners = json.meshes[glb.node("Ground").mesh].primitives.flatMap((primitive) => glb.corners(primitive));
  assert.ok(corners.length > 30);
  let area = 0;
  corners.forEach(({ POSITION: [x, , z], TEXCOORD_1, TANGENT }, index) => {
    near(TEXCOORD_1, [x, z]);
    assert.deepEqual(TANGENT, [1, 0, 0, 1]);
    const next = corners[index - index % 3 + (index + 1) % 3].POSITION;
    area += (z * next[0] - x * next[2]) / 2;
  });
  near([area], [256], 1e-3);
});

test("a model that is placed twice shares its meshes and textures", async () => {
  folder.write("twice.toml", `format = 1
    model = [{file = "yard.glb"}, {file = "yard.glb", position = [20, 0, 0], lights = false}]
    bake = {texels_per_metre = 2}`);
  const { json, not_kept: notKept } = await exported("twice.toml");
  assert.equal(new Set(json.nodes.filter((node) => node.name === "Ground").map(({ mesh }) => mesh)).size, 1);
  assert.deepEqual(json.images.map((image) => image.name), ["plaster", "lightmap-0"]);
  assert.notEqual(json.animations[0].channels[0].target.node, json.animations[1].channels[0].target.node);
  assert.deepEqual(notKept, { "lights that the scene file leaves out or moves": ["Lamp", "Sun"] });
});

test("skins, morph targets, strips, fans and quantised vertices come through, in a second model too", async () => {
  const file = new Builder();
  const square = file.accessor([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]);
  const attributes = {
    POSITION: square,
    JOINTS_0: file.accessor(Array(4).fill([0, 0, 0, 0]), 5121),
    WEIGHTS_0: file.accessor(Array(4).fill([255, 0, 0, 0]), 5121, { normalized: true }),
    _HEAT: file.accessor([1, 2, 3, 4]),
  };
  const targets = [{ POSITION: file.accessor([[0, 0, 0], [0, 0, 0], [0, 0, 1], [0, 0, 1]]) }];
  file.add("meshes", { primitives: [{ attributes, targets, mode: 5 }], weights: [0.5], extras: { targetNames: ["bend"] } });
  file.add("meshes", { primitives: [{ attributes: { POSITION: square }, mode: 3 }, { attributes: { POSITION: square }, mode: 6 }] });
  file.add("skins", { joints: [1], inverseBindMatrices: file.accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]]) });
  file.json.nodes = [{ name: "Flag", mesh: 0, skin: 0 }, { name: "Bone", translation: [0, 2, 0] }, { name: "Wire", mesh: 1 }];
  folder.write("flag.glb", file.glb());
  folder.write("flag.toml", `format = 1\nmodel = [{file = "yard.glb"}, {file = "flag.glb"}]\nbake = {texels_per_metre = 2}`);
  const { glb, json } = await exported("flag.toml");
  assert.equal(json.nodes[json.skins[glb.node("Flag").skin].joints[0]].name, "Bone");
  const flag = json.meshes[glb.node("Flag").mesh];
  assert.deepEqual([flag.weights, flag.extras], [[0.5], { targetNames: ["bend"] }]);
  const [{ attributes: kept, targets: [bend], indices }] = flag.primitives;
  const corners = glb.corners({ attributes: { ...kept, bend: bend.POSITION }, indices });
  assert.deepEqual(corners.map((corner) => corner._HEAT[0]), [1, 2, 3, 2, 4, 3]);
  for (const corner of corners) assert.deepEqual([corner.bend[2], corner.WEIGHTS_0[0]], [corner.POSITION[1], 1]);
  assert.deepEqual(json.meshes[glb.node("Wire").mesh].primitives.map(({ mode }) => mode), [undefined]);
});

test("what cannot be kept is listed", async () => {
  const file = yard();
  file.json.images[0] = { uri: "lost.png" };
  file.json.meshes[0].primitives[0].attributes.TANGENT = file.accessor([[1, 0, 0, 1]]);
  file.add("scenes", { name: "Night", nodes: [0] });
  folder.write("damaged.glb", file.glb());
  folder.write("damaged.toml", `format = 1\nmodel = [{file = "cases/box.obj"}, {file = "damaged.glb"}]\nbake = {texels_per_metre = 2}`);
  const { not_kept: notKept, stderr } = await exported("damaged.toml");
  const expected = ["Night", "TANGENT", "TEST_physics", "lost.png"].map((item) => `damaged.glb: ${item}`);
  assert.deepEqual(Object.values(notKept).flat().sort(), expected);
  assert.match(stderr, /scene\.glb does not keep vertex attributes that cannot be read: damaged\.glb: TANGENT/);
});

test("a texture keeps its other formats when one is missing", async () => {
  const file = yard();
  const dds = Buffer.from("DDS and its texels");
  const webp = file.add("images", { uri: "lost.webp" });
  file.json.textures[0].extensions = {
    EXT_texture_webp: { source: webp },
    MSFT_texture_dds: { source: file.add("images", { bufferView: file.view(dds), mimeType: "image/vnd-ms.dds" }) },
  };
  file.json.materials[0].normalTexture = { index: file.add("textures", { extensions: { EXT_texture_webp: { source: webp } } }) };
  file.json.extensionsUsed.push("EXT_texture_webp", "MSFT_texture_dds");
  folder.write("formats.glb", file.glb());
  const { glb, json, not_kept: notKept } = await exported("yard.toml", "model.0.file=formats.glb");
  assert.deepEqual(json.textures.slice(0, 2), [{ source: 0, extensions: { MSFT_texture_dds: { source: 2 } } }, { source: webp }]);
  assert.deepEqual(glb.view(json.images[2].bufferView), dds);
  assert.equal(json.materials[0].normalTexture, undefined);
  assert.deepEqual(Object.values(notKept), [["formats.glb: lost.webp"]]);
});

test("copies of a material and an edited light keep their animated properties", async () => {
  const file = yard();
  const lights = "/extensions/KHR_lights_punctual/lights";
  const pointers = ["/materials/0/pbrMetallicRoughness/roughnessFactor", `${lights}/1/intensity`];
  file.add("animations", {
    samplers: [{ input: file.accessor([0, 1]), output: file.accessor([0.2, 0.9]) }],
    channels: pointers.map((pointer) => ({ sampler: 0, target: { path: "pointer", extensions: { KHR_animation_pointer: { pointer } } } })),
  });
  file.json.extensionsUsed.push("KHR_animation_pointer");
  folder.write("flicker.glb", file.glb());
  const { glb, json } = await exported("yard.toml", "model.0.file=flicker.glb", "light.Lamp.range=9");
  const materials = ["Crate 0", "Drone"].map((node) => json.meshes[glb.node(node).mesh].primitives[0].material);
  assert.notEqual(...materials);
  const expected = [
    ...materials.map((material) => `/materials/${material}/pbrMetallicRoughness/roughnessFactor`),
    pointers[1],
    `${lights}/${glb.node("Lamp").extensions.KHR_lights_punctual.light}/intensity`,
  ];
  const animated = json.animations[1].channels.map(({ target }) => target.extensions.KHR_animation_pointer.pointer);
  assert.deepEqual(animated.sort(), expected.sort());
});

test("a copy that the baker has cut gets a mesh of its own, and that is listed", async () => {
  const file = yard();
  const ground = file.json.nodes.find((node) => node.name === "Ground");
  ground.extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: file.accessor([[0, 0, 0], [20, 0, 0], [40, 0, 0]]) } } };
  folder.write("tiles.glb", file.glb());
  const { glb, json, not_kept: notKept } = await exported("town.toml", "model.0.file=tiles.glb", "bake.max_atlas_size=1024");
  assert.deepEqual(Object.values(notKept), [["tiles.glb: Ground 0"]]);
  const tiles = glb.node("Ground");
  assert.deepEqual(glb.elements(tiles.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION), [[20, 0, 0], [40, 0, 0]]);
  assert.notEqual(json.nodes[tiles.children[0]].mesh, tiles.mesh);
});

test("an export's scene.glb and scene.toml can both be exported again", async () => {
  await exported("yard.toml");
  fs.renameSync(folder.path("out"), folder.path("first"));
  const { not_kept: notKept } = await exported("first/scene.glb", "bake.texels_per_metre=2");
  assert.ok("earlier lightmaps, which the bake replaces" in notKept);
  await exported("first/scene.toml");
});

test("the extension names the direction map and the lamps' masks", async () => {
  const glossy = yard(); // Matt scenes get no direction map.
  glossy.json.materials[0].extensions.KHR_materials_specular.specularFactor = 1;
  folder.write("glossy.glb", glossy.glb());
  const { glb, json } = await exported("yard.toml", "model.0.file=glossy.glb", "light.Lamp.bake=indirect");
  const { layers, pageSize: [width, height] } = json.extensions[name];
  const files = fs.readdirSync(folder.path("out")).flatMap((file) => file.match(/^lightmap-0\.(\w+)\.png$/)?.[1] ?? []);
  assert.deepEqual(Object.keys(layers).sort(), ["irradiance", "shadowmask", ...files].sort());
  assert.deepEqual([layers.direction.format, layers.lamp_masks.format], ["rgb8", "rgba8"]);
  const masks = zlib.inflateSync(glb.view(layers.lamp_masks.bufferView));
  assert.equal(masks.length, 4 * width * height * layers.lamp_masks.density ** 2);
  assert.ok(masks.includes(255));
  assert.equal(glb.node("Lamp").extensions[name].light.maskId, 0);
  assert.equal(glb.node("Sun").extensions[name].light.maskId, undefined);
});

test("compressed models are exported plainly", async () => {
  for (const model of ["draco_edgebreaker", "meshopt_ext", "meshopt_khr", "webp"]) {
    const { json, not_kept: notKept } = await exported(path.join(root, `tests/data/compressed/${model}.gltf`), "bake.max_texels=20000");
    assert.doesNotMatch(String(json.extensionsUsed), /compression|quantization/);
    assert.equal(json.extensionsUsed.includes("EXT_texture_webp"), model === "webp");
    assert.equal(/compression/.test(Object.keys(notKept)), model !== "webp", model);
  }
});
