// An interior with all that a loader can get wrong.
import zlib from "node:zlib";
import { Builder } from "./gltf.js";
import { box } from "./yard.js";

/** A PNG of leaves: green discs, with nothing between them. */
function leavesPng() {
  const side = 32;
  const rows = Array.from({ length: side }, (_, y) => [0, ...Array.from({ length: side }, (_, x) =>
    [60, 160, 50, Math.hypot(x % 16 - 7.5, y % 16 - 7.5) < 5.5 ? 255 : 0]).flat()]);
  const chunk = (type, bytes) => {
    const body = Buffer.concat([Buffer.from(type), bytes]);
    const whole = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    whole.writeUInt32BE(bytes.length);
    whole.writeUInt32BE(zlib.gzipSync(body).subarray(-8).readUInt32LE(), whole.length - 4);  // gzip has the same CRC-32.
    return whole;
  };
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 6, 0, 0, 0])),
    chunk("IDAT", zlib.deflateSync(Buffer.from(rows.flat()))), chunk("IEND", Buffer.alloc(0))]);
}

/** A Radiance file: blue above and brown below, with an orange glow towards -X. */
function skyHdr() {
  const [width, height] = [4, 32];  // Too narrow for run-length coding.
  const pixels = Array.from({ length: width * height }, (_, at) =>
    at >= width * height * 0.6 ? [60, 50, 40, 128] : at % width === 1 ? [200, 130, 70, 129] : [70, 110, 190, 129]);
  return Buffer.concat([Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`), Buffer.from(pixels.flat())]);
}

/** The walls are single planes that face inwards. The sun comes through two panes in the wall at -X. */
function room() {
  const file = new Builder();
  const material = (color, more = {}, { extensions, ...rest } = more) => file.add("materials", {
    pbrMetallicRoughness: { baseColorFactor: color, metallicFactor: 0, roughnessFactor: extensions ? 0 : 1 },
    extensions: { KHR_materials_specular: { specularFactor: 0 }, ...extensions }, ...rest });
  const nodes = [];
  const add = (primitive, translation = [0, 0, 0]) =>
    nodes.push(file.add("nodes", { translation, mesh: file.add("meshes", { primitives: [primitive] }) }));
  const quad = (corner, along, across, index) => {
    const points = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
    const positions = points.map(([u, v]) => corner.map((start, axis) => start + u * along[axis] + v * across[axis]));
    add({ attributes: { POSITION: file.accessor(positions), TEXCOORD_0: file.accessor(points) }, material: index });
  };
  const [plaster, wood] = [material([0.7, 0.68, 0.6, 1]), material([0.5, 0.35, 0.2, 1])];
  quad([-3, 0, 3], [6, 0, 0], [0, 0, -6], wood);
  quad([-3, 3, 3], [0, 0, -6], [6, 0, 0], plaster);
  quad([-3, 0, -3], [6, 0, 0], [0, 3, 0], plaster);
  quad([3, 0, 3], [-6, 0, 0], [0, 3, 0], plaster);
  quad([3, 0, -3], [0, 0, 6], [0, 3, 0], plaster);
  for (const [z, y, wide, high] of [[3, 0, 6, 0.8], [3, 2.6, 6, 0.4], [3, 0.8, 2, 1.8], [-2.5, 0.8, 0.5, 1.8]])
    quad([-3, y, z], [0, 0, -wide], [0, high, 0], plaster);
  const glass = { doubleSided: true, extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } };
  quad([-3, 0.8, 1], [0, 0, -2.5], [0, 1.8, 0], material([0.95, 0.95, 0.95, 1], glass));
  quad([-3, 0.8, -1.5], [0, 0, -1], [0, 1.8, 0], material([0.9, 0.4, 0.2, 1], glass));
  const leaves = material([1, 1, 1, 1], { alphaMode: "BLEND", doubleSided: true });
  const image = file.add("images", { uri: `data:image/png;base64,${leavesPng().toString("base64")}` });
  file.json.materials[leaves].pbrMetallicRoughness.baseColorTexture = { index: file.add("textures", { source: image }) };
  quad([-2.5, 1, 0], [0, 0, -1.2], [0, 1.2, 0], leaves);
  quad([-2.7, 0.9, 1], [0, 0, -0.8], [0, 1.6, 0], material([0.3, 0.3, 0.8, 0.4], { alphaMode: "BLEND", doubleSided: true }));
  quad([-1.5, 1.2, -2.95], [1.2, 0, 0], [0, 0.8, 0], material([0, 0, 0, 1], { emissiveFactor: [0.9, 0.8, 0.4] }));
  add(box(file, [0.05, 1.5, 0.9], plaster), [1.4, 1.5, -2.1]);
  add({ attributes: { POSITION: file.accessor([[-2, 1, 0], [2, 2, -1]]) }, mode: 1, material: material([1, 0, 1, 1]) });
  Object.assign(file.json, { scene: 0, scenes: [{ nodes }], extensionsUsed: ["KHR_materials_specular", "KHR_materials_transmission"] });
  return file.glb();
}

/** Writes room.toml, and exports it to the folder `room` as the manual says. */
export function exportRoom(folder) {
  const floodKeys = 'angle = 100, inner_angle = 50, intensity = 0.4, bake = "indirect"';
  folder.write("room.glb", room());
  folder.write("sky.hdr", skyHdr());
  folder.write("room.toml", `format = 1
    model = [{file = "room.glb"}]
    sky = {image = "sky.hdr", intensity = 0.6, rotation = 20}
    render = {exposure = 0.5, samples = 1}
    bake = {samples = 32}
    camera = [{name = "door", position = [2.2, 1.6, 2.8], target = [-0.8, 0.9, -1.5], fov = 62}, {name = "window", position = [-2, 2, 2]}]
    light = [
      {name = "sun", direction = [0.8, -0.6, -0.1], intensity = 3},
      {name = "nook", type = "point", position = [2.3, 1.8, -2.4], intensity = 0.8, color = [1, 0.6, 0.3], bake = "indirect"},
      {name = "flood", type = "spot", position = [0, 2.8, 0], direction = [0, -1, 0], ${floodKeys}},
    ]`);
  return folder.gnomon("bake", "room.toml", "-o", "room", "--glb");
}
