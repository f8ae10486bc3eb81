// Writes and reads glTF for tests, straight from the specification and with none of the program's code.
import assert from "node:assert/strict";
import validator from "gltf-validator";

const arrayTypes = { 5121: Uint8Array, 5122: Int16Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const sizes = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export class Builder {
  json = { asset: { version: "2.0" } };
  chunks = [];

  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view(bytes) {
    const byteOffset = this.chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    this.chunks.push(Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4));
    return this.add("bufferViews", { buffer: 0, byteOffset, byteLength: bytes.length });
  }

  /** `elements` are numbers, or arrays of them. */
  accessor(elements, componentType = 5126, more = {}) {
    const values = arrayTypes[componentType].from(elements.flat());
    const size = values.length / elements.length;
    const bound = (pick) => Array.from({ length: size }, (_, axis) => pick(...values.filter((_, at) => at % size === axis)));
    return this.add("accessors", {
      bufferView: this.view(Buffer.from(values.buffer)), componentType, count: elements.length,
      type: Object.keys(sizes).find((type) => sizes[type] === size), min: bound(Math.min), max: bound(Math.max), ...more,
    });
  }

  glb() {
    const binary = Buffer.concat(this.chunks);
    const text = Buffer.from(JSON.stringify({ ...this.json, buffers: [{ byteLength: binary.length }] }));
    const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    return Buffer.concat([Buffer.from("glTF"), words(2, 28 + json.length + binary.length, json.length), Buffer.from("JSON"),
      json, words(binary.length), Buffer.from("BIN\0"), binary]);
  }
}

export class Glb {
  constructor(bytes) {
    const end = 20 + bytes.readUInt32LE(12);
    this.bytes = bytes;
    this.json = JSON.parse(bytes.subarray(20, end));
    this.binary = bytes.subarray(end + 8);
  }

  view(index) {
    const { byteOffset = 0, byteLength } = this.json.bufferViews[index];
    return this.binary.subarray(byteOffset, byteOffset + byteLength);
  }

  /** An array for each element of a tightly packed accessor. */
  elements(index) {
    const { bufferView, componentType, count, type } = this.json.accessors[index];
    const values = new arrayTypes[componentType](new Uint8Array(this.view(bufferView)).buffer);
    return Array.from({ length: count }, (_, at) => [...values.subarray(at * sizes[type], (at + 1) * sizes[type])]);
  }

  node(name) {
    return this.json.nodes.find((node) => node.name === name) ?? assert.fail(`no node is named ${name}`);
  }

  /** Every corner of a primitive's triangles, as its attributes by name. */
  corners({ attributes, indices }) {
    const lists = Object.entries(attributes).map(([name, accessor]) => [name, this.elements(accessor)]);
    return this.elements(indices).map(([vertex]) => Object.fromEntries(lists.map(([name, list]) => [name, list[vertex]])));
  }

  /** By Khronos' validator. */
  async expectValid() {
    const { issues } = await validator.validateBytes(new Uint8Array(this.bytes), { maxIssues: 0 });
    assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  }
}
