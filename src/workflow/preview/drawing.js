// Draws the static surfaces of a scene.glb with WebGL 2: their colour and glow, under the lightmap and the live lights.
import { extensionName } from "./glb.js";
import { lightRow, liveLights } from "./lights.js";
import { Part, useProgram } from "./shaders.js";
import { activate, samplers, uploadBake, uploadImage } from "./textures.js";

/** @typedef {{viewFromWorld: DOMMatrix, clipFromView: number[], view: number, light: number, exposure: number}} Frame */
/** @typedef {import("./glb.js").Json} GltfObject */
/** @typedef {{primitive: GltfObject, material: GltfObject, worldFromMesh: DOMMatrix, middle: DOMPoint, placement?: GltfObject}} Draw */

/** @type {(material: GltfObject) => {base?: GltfObject, glow?: GltfObject}} */
const texturesOf = (material) => ({ base: material.pbrMetallicRoughness?.baseColorTexture, glow: material.emissiveTexture });

/** @type {(material: GltfObject) => number} */
const transmissionOf = ({ extensions, pbrMetallicRoughness }) =>
  (extensions.KHR_materials_transmission?.transmissionFactor ?? 0) * (1 - (pbrMetallicRoughness?.metallicFactor ?? 1));

export class Drawing {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./glb.js").Glb} glb
   */
  constructor(gl, glb) {
    this.gl = gl;
    this.glb = glb;
    this.uniforms = useProgram(gl, glb.bake.toneCurve ?? "filmic");
    this.nodes = glb.placedNodes();
    this.lights = liveLights(glb, this.nodes);
    /** @type {Map<GltfObject, WebGLVertexArrayObject>} */
    this.vertexArrays = new Map();
    /** @type {Map<number | undefined, {texture: WebGLTexture, isMissing: boolean}>} */
    this.textures = new Map();
    /** @type {Draw[]} */
    this.draws = [];
    /** @type {Set<string>} */
    this.dynamicNodes = new Set();
  }

  async upload() {
    const { gl, glb, uniforms } = this;
    samplers.forEach((name, unit) => gl.uniform1i(uniforms[name], unit));
    await uploadBake(gl, glb);
    gl.uniform1i(uniforms.pageCount, glb.bake.pages);
    gl.uniform1i(uniforms.lightCount, this.lights.length);
    for (const [index, worldFromNode] of this.nodes) {
      const node = glb.json.nodes[index];
      for (const primitive of glb.json.meshes[node.mesh]?.primitives ?? []) {
        const material = glb.json.materials[primitive.material];
        if (!material.extensions?.[extensionName]?.front) {
          if (glb.bake.probes) this.dynamicNodes.add(node.name ?? `node ${index}`);
          continue;
        }
        if (!this.vertexArrays.has(primitive)) this.uploadPrimitive(primitive, material);
        for (const info of Object.values(texturesOf(material))) {
          if (!this.textures.has(info?.index)) this.textures.set(info?.index, await uploadImage(gl, glb, info?.index));
        }
        const { min, max } = glb.json.accessors[primitive.attributes.POSITION];
        const middle = new DOMPoint(...[0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2));
        glb.copiesOf(node).forEach((nodeFromMesh, copy) => {
          const [worldFromMesh, placement] = [worldFromNode.multiply(nodeFromMesh), node.extensions?.[extensionName]?.placements?.[copy]];
          this.draws.push({ primitive, material, worldFromMesh, middle: worldFromMesh.transformPoint(middle), placement });
        });
      }
    }
  }

  /** A sentence for each kind of thing that the file holds and the page does not show. */
  omissions() {
    const named = (/** @type {string} */ sentence, /** @type {string[]} */ names) =>
      names.length ? [`${sentence}: ${names.slice(0, 4).join(", ")}${names.length > 4 ? ` and ${names.length - 4} more` : ""}.`] : [];
    const materials = [...new Set(this.draws.map(({ material }) => material))];
    const isGlossy = (/** @type {GltfObject} */ { pbrMetallicRoughness: { metallicFactor = 1, roughnessFactor = 1 } = {} }) =>
      metallicFactor > 0.5 || roughnessFactor < 0.5;
    return [
      ...named("These lights have no baked mask, so they cast no shadows here",
        this.lights.filter(({ hasMask, castShadows }) => castShadows && !hasMask).map(({ name }) => name)),
      ...named("Moving things are left out", [...this.dynamicNodes]),
      ...materials.some(isGlossy) ? ["Glossy and metal surfaces are drawn matte."] : [],
      ...materials.some(({ normalTexture }) => normalTexture) ? ["Normal maps are left out."] : [],
      ...[...this.textures.values()].some(({ isMissing }) => isMissing) ?
        ["Textures that a browser cannot decode, such as KTX2, are white."] : [],
    ];
  }

  /**
   * @param {GltfObject} primitive
   * @param {GltfObject} material
   */
  uploadPrimitive(primitive, material) {
    const { gl, glb } = this;
    const { front, back = front } = material.extensions[extensionName];
    const sets = [...Object.values(texturesOf(material)), front, back]
      .map((info) => info?.extensions?.KHR_texture_transform?.texCoord ?? info?.texCoord ?? 0);
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    ["POSITION", "NORMAL", "COLOR_0", ...sets.map((set) => `TEXCOORD_${set}`)].forEach((name, location) => {
      if (!(name in primitive.attributes)) return;
      const { size, values } = glb.accessor(primitive.attributes[name]);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, glb.accessor(primitive.indices).values, gl.STATIC_DRAW);
    this.vertexArrays.set(primitive, vertexArray);
  }

  /** @param {GltfObject} material */
  useMaterial(material) {
    const { gl, uniforms } = this;
    for (const [name, info] of Object.entries(texturesOf(material))) {
      const { offset = [0, 0], scale: [u, v] = [1, 1], rotation = 0 } = info?.extensions?.KHR_texture_transform ?? {};
      const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
      activate(gl, `${name}Texture`);
      gl.bindTexture(gl.TEXTURE_2D, this.textures.get(info?.index)?.texture ?? null);
      gl.uniformMatrix3x2fv(uniforms[`${name}Transform`], false, [u * cos, -u * sin, v * sin, v * cos, ...offset]);
    }
    const { emissiveFactor = [0, 0, 0], alphaMode, alphaCutoff = 0.5, extensions } = material;
    const strength = extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
    gl.uniform4fv(uniforms.baseColor, material.pbrMetallicRoughness?.baseColorFactor ?? [1, 1, 1, 1]);
    gl.uniform3fv(uniforms.emission, emissiveFactor.map((/** @type {number} */ value) => strength * value));
    gl.uniform1f(uniforms.cutoff, alphaMode === "MASK" ? alphaCutoff : 0);
    gl.uniform1f(uniforms.isBlended, Number(alphaMode === "BLEND"));
    gl.uniform1f(uniforms.isUnlit, Number("KHR_materials_unlit" in extensions));
    gl.uniform1f(uniforms.transmission, transmissionOf(material));
    gl[material.doubleSided ? "disable" : "enable"](gl.CULL_FACE);
  }

  /** @type {(draw: Draw, viewFromWorld: DOMMatrix, part: number) => void} */
  drawPart({ primitive, material, worldFromMesh, placement }, viewFromWorld, part) {
    const { gl, glb, uniforms } = this;
    const { front, back = front } = material.extensions[extensionName];
    const { m11, m12, m13, m21, m22, m23, m31, m32, m33 } = worldFromMesh;
    const determinant = m11 * (m22 * m33 - m23 * m32) - m12 * (m21 * m33 - m23 * m31) + m13 * (m21 * m32 - m22 * m31);
    const { count, componentType } = glb.json.accessors[primitive.indices];
    this.useMaterial(material);
    gl.frontFace(determinant < 0 ? gl.CW : gl.CCW);
    gl.uniform1i(uniforms.part, part);
    gl.uniformMatrix4fv(uniforms.viewFromMesh, false, viewFromWorld.multiply(worldFromMesh).toFloat32Array());
    gl.uniform3fv(uniforms.placement, placement ? [placement.scale, ...placement.offset] : [1, 0, 0]);
    gl.uniform2f(uniforms.pages, placement?.page ?? front.page, placement?.page ?? back.page);
    gl.bindVertexArray(this.vertexArrays.get(primitive) ?? null);
    gl.drawElements(gl.TRIANGLES, count, componentType, 0);
  }

  /** @param {DOMMatrix} viewFromWorld */
  drawSky(viewFromWorld) {
    const { gl, uniforms } = this;
    gl.disable(gl.CULL_FACE);
    gl.uniform1i(uniforms.part, Part.sky);
    gl.uniformMatrix4fv(uniforms.viewFromMesh, false, viewFromWorld.toFloat32Array());
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** @param {Frame} frame */
  draw({ viewFromWorld, clipFromView, view, light, exposure }) {
    const { gl, uniforms } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.vertexAttrib4f(2, 1, 1, 1, 1);
    gl.uniformMatrix4fv(uniforms.clipFromView, false, clipFromView);
    gl.uniform1i(uniforms.view, view);
    gl.uniform1i(uniforms.shownLight, light);
    gl.uniform1f(uniforms.exposure, exposure);
    activate(gl, "lights");
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 4, this.lights.length, 0, gl.RGBA, gl.FLOAT,
      Float32Array.from(this.lights.flatMap((each) => lightRow(each, viewFromWorld))));
    gl.disable(gl.BLEND);
    this.drawSky(viewFromWorld);
    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    // In the data views a blended surface is a cut-out, or the shadows behind it would seem to lie on it. Glass is left out.
    const isTranslucent = (/** @type {Draw} */ { material }) =>
      transmissionOf(material) > 0 || (view === 0 && material.alphaMode === "BLEND");
    for (const draw of this.draws) if (!isTranslucent(draw)) this.drawPart(draw, viewFromWorld, Part.surface);
    gl.depthMask(false);
    gl.enable(gl.BLEND);
    const depth = (/** @type {Draw} */ { middle }) => viewFromWorld.transformPoint(middle).z;
    for (const draw of this.draws.filter((each) => view === 0 && isTranslucent(each)).sort((a, b) => depth(a) - depth(b))) {
      gl.blendFunc(gl.ZERO, gl.SRC_COLOR);
      this.drawPart(draw, viewFromWorld, Part.transmitted);
      gl.blendFunc(gl.SRC_ALPHA, gl.ONE);
      this.drawPart(draw, viewFromWorld, Part.surface);
    }
    gl.disable(gl.DEPTH_TEST);
  }
}
