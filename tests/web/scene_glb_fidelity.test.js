// scene.glb shows what Gnomon showed: its poses, motions, lamps and materials.
import assert from "node:assert/strict";
import test from "node:test";
import { Builder } from "./support/gltf.js";
import { exporter, extensionName, near } from "./support/export.js";
import { Folder } from "./support/program.js";
import { box, yard } from "./support/yard.js";

const folder = new Folder();
const exported = exporter(folder);

/** One box, as node 0 with mesh 0 and material 0. */
function crate(material = {}) {
  const file = new Builder();
  file.add("meshes", { primitives: [box(file, [0.5, 0.5, 0.5], file.add("materials", material))] });
  file.add("nodes", { name: "Crate", mesh: 0 });
  return file;
}

function animate(file, name, target, times, values, componentType) {
  const sampler = { input: file.accessor(times), output: file.accessor(values, componentType), interpolation: "STEP" };
  file.add("animations", { name, samplers: [sampler], channels: [{ sampler: 0, target }] });
}

const pointer = (path) => ({ path: "pointer", extensions: { KHR_animation_pointer: { pointer: path } } });
const materialOf = (glb, node) => glb.json.materials[glb.json.meshes[glb.node(node).mesh].primitives[0].material];

function exportModel(file, keys = "", rest = "") {
  folder.write("model.glb", file.glb());
  folder.write("model.toml", `format = 1\nbake = {texels_per_metre = 1}\n${rest}\n[[model]]\nfile = "model.glb"\n${keys}`);
  return exported("model.toml");
}

test("a sky dome takes no light, and one that glows gives the sky's", async () => {
  const domed = (material) => {
    const file = crate(material);
    file.add("nodes", { name: "Skybox", mesh: file.add("meshes", { primitives: [box(file, [30, 30, 30], 0)] }) });
    return exportModel(file, "", "sky = {color = 0}");
  };
  const noShadow = { [extensionName]: { castShadows: false } };
  const painted = await domed({ pbrMetallicRoughness: { baseColorFactor: [0.2, 0.4, 0.8, 1] } });
  assert.deepEqual(materialOf(painted.glb, "Skybox").extensions, { KHR_materials_unlit: {}, ...noShadow });
  assert.equal(materialOf(painted.glb, "Crate").extensions.KHR_materials_unlit, undefined);

  const { glb, json } = await domed({ emissiveFactor: [1, 0.25, 0.5] });
  assert.deepEqual(materialOf(glb, "Skybox"), {
    emissiveFactor: [1, 0.25, 0.5],
    pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1], metallicFactor: 0 },
    extensions: { KHR_materials_specular: { specularFactor: 0 }, ...noShadow },
  });
  near(json.extensions[extensionName].sky, [1, 0.25, 0.5], 0.01);
});

test("a dome that is one object of an OBJ is the only unlit one", async () => {
  folder.write("camp.obj", `o tent\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3
o sky\nv 0 40 0\nv 40 -9 0\nv 0 -9 40\nv -40 -9 0\nv 0 -9 -40\nf 4 5 6\nf 4 6 7\nf 4 7 8\nf 4 8 5\n`);
  const { glb } = await exported("camp.obj", "bake.texels_per_metre=2");
  assert.deepEqual(["tent", "sky"].map((node) => "KHR_materials_unlit" in materialOf(glb, node).extensions), [false, true]);
  assert.equal(folder.gnomon("info", "out/scene.toml").sky_domes.length, 1);
});

test("a spin and a path last until both end, or else that is listed", async () => {
  const path = "path = [{time = 0, position = [0, 0, 0]}, {time = 2, position = [5, 0, 0]}, {time = 4, position = [0, 0, 0]}]";
  const { glb, json, not_kept: notKept } = await exportModel(crate(), `dynamic = true\nspin = [0, 60, 0]\n${path}`);
  const [moves, turns] = json.animations[0].samplers;
  assert.deepEqual(glb.elements(moves.input).at(-1), [12]);
  near(glb.elements(moves.output).at(-1), [0, 0, 0]);
  near(glb.elements(turns.output).at(-1).map(Math.abs), [0, 0, 0, 1]);
  assert.deepEqual(notKept, {});
  const odd = await exportModel(crate(), `dynamic = true\nspin = [0, 7, 0]\n${path}`);
  assert.deepEqual(odd.not_kept, { "a smooth loop, where spin and path do not end together": ["model"] });
});

test("a node stands in the pose that its chosen animation holds, even if it had a matrix", async () => {
  const file = crate();
  file.json.nodes[0].matrix = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1];
  animate(file, "Slide", { node: 0, path: "translation" }, [0, 1], [[0, 0, 0], [1, 0, 0]]);
  animate(file, "Open", { node: 0, path: "translation" }, [0, 1], [[3, 0, 0], [3, 0, 0]]);
  const { translation, scale } = (await exportModel(file, 'animation = "Open"')).glb.node("Crate");
  assert.deepEqual([translation, scale], [[3, 0, 0], [2, 2, 2]]);
});

test("a moving camera sees the scene from all of its path, and its zoom is listed", async () => {
  const path = "[{time = 0, fov = 20, position = [0, 3, 5]}, {time = 2, fov = 80, position = [0, 30, 40]}]";
  const { json, not_kept: notKept } = await exportModel(crate(), "", `camera = [{name = "crane", target = [0, 0, 0], path = ${path}}]`);
  near([json.cameras[0].perspective.zfar], [50 + Math.sqrt(3)], 1e-3);
  assert.deepEqual(notKept, { "keys of a camera's field of view": ["crane"] });
});

test("a hidden lamp keeps the intensity that an animation can switch on", async () => {
  const file = crate();
  file.json.extensionsUsed = ["KHR_lights_punctual", "KHR_node_visibility", "KHR_animation_pointer"];
  file.json.extensions = { KHR_lights_punctual: { lights: [{ type: "point", intensity: 683 }] } };
  file.add("nodes", { name: "Lamp", extensions: { KHR_lights_punctual: { light: 0 }, KHR_node_visibility: { visible: false } } });
  animate(file, "On", pointer("/nodes/1/extensions/KHR_node_visibility/visible"), [0, 1], [0, 1], 5121);
  const { glb, json } = await exportModel(file, 'animation = "none"\nscale = 2');
  const { extensions } = glb.node("Lamp");
  near([json.extensions.KHR_lights_punctual.lights[extensions.KHR_lights_punctual.light].intensity], [4 * 683]);
  assert.deepEqual([extensions.KHR_node_visibility.visible, extensions[extensionName].light.intensity], [false, 0]);
});

test("a part's colour replaces all vertex colours and their morphs, and a hidden part loses its weights' keys", async () => {
  const file = crate();
  const [primitive] = file.json.meshes[0].primitives;
  const red = file.accessor(Array(24).fill([1, 0, 0]));
  Object.assign(primitive.attributes, { COLOR_0: red, COLOR_1: red });
  primitive.targets = [{ COLOR_0: red }];
  file.add("nodes", { name: "Spare", mesh: 0 });
  file.json.extensionsUsed = ["KHR_animation_pointer"];
  animate(file, "Blush", pointer("/nodes/1/weights"), [0, 1], [0, 1]);
  const { json } = await exportModel(file, 'part = [{name = "Crate", color = [0, 1, 0]}, {name = "Spare", visible = false}]');
  assert.doesNotMatch(JSON.stringify(json.meshes), /COLOR_/);
  assert.equal(json.animations, undefined);
});

test("a part's glass absorbs once", async () => {
  const volume = { thicknessFactor: 1, attenuationDistance: 0.5, attenuationColor: [1, 0.25, 0.25] };
  const file = crate({ extensions: { KHR_materials_transmission: { transmissionFactor: 1 }, KHR_materials_volume: volume } });
  file.json.extensionsUsed = ["KHR_materials_transmission", "KHR_materials_volume"];
  const frosted = materialOf((await exportModel(file, 'part = [{name = "Crate", roughness = 0.25}]')).glb, "Crate");
  assert.deepEqual(frosted.pbrMetallicRoughness, { metallicFactor: 0, roughnessFactor: 0.25 });
  assert.deepEqual(frosted.extensions.KHR_materials_volume, volume);
  const green = materialOf((await exportModel(file, 'part = [{name = "Crate", color = [0, 1, 0]}]')).glb, "Crate");
  assert.deepEqual(green.pbrMetallicRoughness.baseColorFactor, [0, 1, 0, 1]);
  assert.equal(green.extensions.KHR_materials_volume.attenuationColor, undefined);
});

test("a part of a specular-glossiness material keeps its weak highlight", async () => {
  const file = crate({ extensions: { KHR_materials_pbrSpecularGlossiness: { specularFactor: [0.01, 0.01, 0.01] } } });
  file.json.extensionsUsed = ["KHR_materials_pbrSpecularGlossiness"];
  const { glb } = await exportModel(file, 'part = [{name = "Crate", color = [0, 1, 0]}]');
  near([materialOf(glb, "Crate").extensions.KHR_materials_specular.specularFactor], [0.25]);
});

test("an image that is cut short is replaced and listed", async () => {
  const file = yard();
  file.json.bufferViews[file.json.images[0].bufferView].byteLength = 200;
  const { glb, json, not_kept: notKept } = await exportModel(file);
  assert.equal(notKept["images that are missing or unreadable"].length, 1);
  assert.equal(glb.view(json.images[0].bufferView).readUInt32BE(16), 1);  // Its width.
});

test("structural metadata keeps its tables", async () => {
  const file = crate();
  const heights = Buffer.from(Float64Array.of(3, 5).buffer);
  file.json.extensionsUsed = ["EXT_structural_metadata"];
  const table = { count: 2, properties: { height: { values: file.view(heights) } } };
  file.json.extensions = { EXT_structural_metadata: { propertyTables: [table] } };
  const { glb, json, not_kept: notKept } = await exportModel(file);
  const { values } = json.extensions.EXT_structural_metadata.propertyTables[0].properties.height;
  assert.deepEqual([glb.view(values), json.bufferViews[values].byteOffset % 8, notKept], [heights, 0, {}]);
});

test("a sheared Collada node becomes two valid ones", async () => {
  folder.write("shear.dae", `<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">0 0 0 0 0 1 1 0 0</float_array>
    <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
    <param name="Z" type="float"/></accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node id="n" name="n"><matrix>1 0 1.5 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>
    <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>`);
  const { glb, json } = await exported("shear.dae", "bake.texels_per_metre=2");
  const parent = json.nodes.find(({ children }) => children?.includes(json.nodes.indexOf(glb.node("n"))));
  near(parent.scale.toSorted(), [0.5, 1, 2]);  // The matrix's singular values.
});
