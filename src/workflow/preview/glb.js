// Reads an export's scene.glb. It knows only what Gnomon writes: one buffer, and accessors that are tightly packed.

/** @typedef {Record<string, any>} Json */

export const extensionName = "GNOMON_baked_light";

/** @type {Record<string, number>} */
const componentCounts = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
/** @type {Record<number, Uint16ArrayConstructor | Uint32ArrayConstructor | Float32ArrayConstructor>} */
const arrayTypes = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };

/** @param {{translation?: ArrayLike<number>, rotation?: ArrayLike<number>, scale?: ArrayLike<number>, matrix?: number[]}} node */
function localMatrix({ translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], matrix }) {
  if (matrix) return new DOMMatrix(matrix);
  const [x, y, z, w] = Array.from(rotation);
  const turn = new DOMMatrix([
    1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0,
    2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0,
    2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0,
    0, 0, 0, 1]);
  return new DOMMatrix().translate(...Array.from(translation)).multiply(turn).scale(...Array.from(scale));
}

export class Glb {
  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    const headerBytes = 20;
    const [magic, , length, jsonLength] = new Uint32Array(bytes, 0, Math.min(bytes.byteLength >> 2, 4));
    if (magic !== 0x46546c67) throw new Error("This is not a .glb file.");
    if (bytes.byteLength < Math.max(length || 0, headerBytes)) throw new Error("scene.glb is cut off. Copy or export it again.");
    /** @type {Json} */
    this.json = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, headerBytes, jsonLength)));
    /** @type {Json} */
    this.bake = this.json.extensions?.[extensionName];
    if (this.bake?.format !== 1) throw new Error("This file holds no bake that the page can show.");
    this.bytes = bytes;
    this.binaryStart = headerBytes + jsonLength + 8;
  }

  /** @param {number} index */
  view(index) {
    const { byteOffset, byteLength } = this.json.bufferViews[index];
    return new Uint8Array(this.bytes, this.binaryStart + byteOffset, byteLength);
  }

  /** @param {number} index */
  accessor(index) {
    const { bufferView, componentType, count, type } = this.json.accessors[index];
    const size = componentCounts[type];
    return { size, values: new arrayTypes[componentType](this.bytes, this.view(bufferView).byteOffset, count * size) };
  }

  /** @param {number} index of a buffer view that holds a zlib stream */
  inflate(index) {
    return new Response(new Blob([this.view(index)]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  }

  /** The default scene's nodes, by index, with their world matrices. */
  placedNodes() {
    /** @type {Map<number, DOMMatrix>} */
    const placed = new Map();
    /** @type {(index: number, parent: DOMMatrix) => void} */
    const visit = (index, parent) => {
      const matrix = parent.multiply(localMatrix(this.json.nodes[index]));
      placed.set(index, matrix);
      for (const child of this.json.nodes[index].children ?? []) visit(child, matrix);
    };
    for (const root of this.json.scenes[this.json.scene].nodes) visit(root, new DOMMatrix());
    return placed;
  }

  /**
   * The copies that a node draws, relative to the node.
   * @param {Json} node
   */
  copiesOf(node) {
    const attributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes;
    if (!attributes) return [new DOMMatrix()];
    const lists = Object.entries(attributes).map(([name, index]) => ({ key: name.toLowerCase(), ...this.accessor(index) }));
    return Array.from({ length: lists[0].values.length / lists[0].size }, (_, copy) => localMatrix(Object.fromEntries(
      lists.map(({ key, size, values }) => [key, values.subarray(copy * size, (copy + 1) * size)]))));
  }
}
