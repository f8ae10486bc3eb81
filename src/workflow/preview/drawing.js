// Draws the static surfaces of a scene.glb with WebGL 2: their base colour, under the lightmap, the sun and the lamps.
import { extensionName } from "./glb.js";
import { lampFunctions, lampRows, uploadLampMasks } from "./lamps.js";

const vertexShader = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec2 front;
layout(location = 5) in vec2 back;
uniform mat4 clipFromView, viewFromMesh;
uniform vec3 placement;  // The scale, and the offset.
uniform mat3x2 uvTransform;
out vec3 viewPosition, viewNormal;
out vec4 tint;
out vec2 textureUv;
centroid out vec4 atlasUvs;
void main() {
  viewPosition = (viewFromMesh * vec4(position, 1.0)).xyz;
  viewNormal = transpose(inverse(mat3(viewFromMesh))) * normal;
  tint = color;
  textureUv = uvTransform * vec3(uv, 1.0);
  atlasUvs = vec4(front, back) * placement.x + placement.yzyz;
  gl_Position = clipFromView * vec4(viewPosition, 1.0);
}`;

const fragmentShader = `#version 300 es
precision highp float;
uniform sampler2D baseTexture;
uniform highp sampler2DArray lightmap, shadowmask;
uniform vec4 baseColor;
uniform vec3 emission, sunlight, toSun;
uniform vec2 pages;
uniform float cutoff, exposure, view, isBlended;
in vec3 viewPosition, viewNormal;
in vec4 tint;
in vec2 textureUv;
centroid in vec4 atlasUvs;
out vec4 result;
${lampFunctions}
void main() {
  vec4 base = baseColor * tint * texture(baseTexture, textureUv);
  vec3 flatNormal = cross(dFdx(viewPosition), dFdy(viewPosition));
  vec3 normal = normalize(viewNormal == vec3(0.0) ? flatNormal : gl_FrontFacing ? viewNormal : -viewNormal);
  vec3 place = gl_FrontFacing ? vec3(atlasUvs.xy, pages.x) : vec3(atlasUvs.zw, pages.y);
  vec3 light = texture(lightmap, place).rgb;
  float mask = texture(shadowmask, place).r;
  if (base.a < cutoff) discard;
  if (view == 0.0) {
    vec3 direct = sunlight * mask * max(dot(normal, toSun), 0.0) + lamplight(viewPosition, normal, place);
    light = emission + base.rgb * (light + direct / 3.14159265);
  }
  vec3 x = min(light * exposure, 1e4);
  x = x * (x + 0.14) / (x * (x + 0.36) + 0.09);  // Gnomon's default tone curve.
  vec3 encoded = mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
  result = vec4(view == 2.0 ? vec3(mask) : encoded, mix(1.0, base.a, isBlended));
}`;

/** @param {number} x Light, for the shader's tone curve and roughly its encoding. */
function displayed(x) {
  return (x * (x + 0.14) / (x * (x + 0.36) + 0.09)) ** (1 / 2.2);
}

/** @typedef {{viewFromWorld: DOMMatrix, clipFromView: number[], view: number, exposure: number}} Frame */
/** @typedef {import("./glb.js").Json} GltfObject */

export class Drawing {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./glb.js").Glb} glb
   */
  constructor(gl, glb) {
    this.gl = gl;
    this.glb = glb;
    this.program = gl.createProgram();
    for (const [type, source] of new Map([[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    /** @type {Record<string, WebGLUniformLocation | null>} */
    this.uniforms = {};
    for (let index = 0; index < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); ++index) {
      const { name } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, index));
      this.uniforms[name] = gl.getUniformLocation(this.program, name);
    }
    this.nodes = glb.placedNodes();
    /** @type {Map<GltfObject, WebGLVertexArrayObject>} */
    this.vertexArrays = new Map();
    /** @type {Map<number | undefined, WebGLTexture>} */
    this.textures = new Map();
    /** @type {{primitive: GltfObject, material: GltfObject, worldFromMesh: DOMMatrix, placement?: GltfObject}[]} */
    this.draws = [];
  }

  async upload() {
    const { gl, glb } = this;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    const { irradiance, shadowmask, fine_shadowmask: fineMask } = glb.bake.layers;
    if (!irradiance) throw new Error("Nothing in this scene is static, so it has no lightmap.");
    await this.uploadLayer(1, "lightmap", irradiance);
    const fits = fineMask && fineMask.density * Math.max(...glb.bake.pageSize) <= gl.getParameter(gl.MAX_TEXTURE_SIZE);
    await this.uploadLayer(2, "shadowmask", fits ? fineMask : shadowmask);
    this.bindUnfiltered(3, "lamps", gl.TEXTURE_2D);
    this.bindUnfiltered(4, "lampMasks", gl.TEXTURE_2D_ARRAY);
    await uploadLampMasks(gl, glb);
    gl.uniform1i(this.uniforms.pageCount, glb.bake.pages);
    gl.activeTexture(gl.TEXTURE0);
    for (const [index, worldFromNode] of this.nodes) {
      const node = glb.json.nodes[index];
      for (const primitive of glb.json.meshes[node.mesh]?.primitives ?? []) {
        const material = glb.json.materials[primitive.material];
        if (!material.extensions?.[extensionName]) continue;
        if (!this.vertexArrays.has(primitive)) this.uploadPrimitive(primitive, material);
        await this.uploadTexture(material.pbrMetallicRoughness?.baseColorTexture?.index);
        const placements = node.extensions?.[extensionName]?.placements;
        glb.copiesOf(node).forEach((nodeFromMesh, copy) => this.draws.push(
          { primitive, material, worldFromMesh: worldFromNode.multiply(nodeFromMesh), placement: placements?.[copy] }));
      }
    }
    this.draws.sort((a, b) => Number(a.material.alphaMode === "BLEND") - Number(b.material.alphaMode === "BLEND"));
  }

  /**
   * @param {number} unit
   * @param {string} uniform
   * @param {GltfObject | undefined} layer All white if there is none.
   */
  async uploadLayer(unit, uniform, layer) {
    const { gl, glb } = this;
    const bytes = layer ? await glb.inflate(layer.bufferView) : Uint8Array.of(255).buffer;
    const [width, height] = glb.bake.pageSize.map((/** @type {number} */ side) => layer ? side * layer.density : 1);
    const pages = layer ? glb.bake.pages : 1;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D_ARRAY, wrap, gl.CLAMP_TO_EDGE);
    if (layer?.format === "rgb9e5") {
      gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGB9_E5, width, height, pages, 0, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV,
        new Uint32Array(bytes));
    } else {
      gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.R8, width, height, pages, 0, gl.RED, gl.UNSIGNED_BYTE, new Uint8Array(bytes));
    }
    gl.uniform1i(this.uniforms[uniform], unit);
  }

  /** @type {(unit: number, uniform: string, target: number) => void} */
  bindUnfiltered(unit, uniform, target) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, filter, gl.NEAREST);
    gl.uniform1i(this.uniforms[uniform], unit);
  }

  /** @param {number | undefined} index White if there is none, or if the browser cannot decode it. */
  async uploadTexture(index) {
    const { gl, glb } = this;
    if (this.textures.has(index)) return;
    const { source, sampler, extensions } = glb.json.textures[index ?? -1] ?? {};
    const image = glb.json.images[extensions?.EXT_texture_webp?.source ?? source];
    const white = new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1);
    const pixels = image && await createImageBitmap(new Blob([glb.view(image.bufferView)]),
      { premultiplyAlpha: "none", colorSpaceConversion: "none" }).catch(() => white);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, pixels ?? white);
    gl.generateMipmap(gl.TEXTURE_2D);
    const { wrapS = gl.REPEAT, wrapT = gl.REPEAT, magFilter = gl.LINEAR } = glb.json.samplers[sampler] ?? {};
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrapS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrapT);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magFilter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    this.textures.set(index, texture);
  }

  /**
   * @param {GltfObject} primitive
   * @param {GltfObject} material
   */
  uploadPrimitive(primitive, material) {
    const { gl, glb } = this;
    const { front, back = front } = material.extensions[extensionName];
    const texture = material.pbrMetallicRoughness?.baseColorTexture;
    const sets = [texture?.extensions?.KHR_texture_transform?.texCoord ?? texture?.texCoord ?? 0, front.texCoord, back.texCoord];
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
    const { baseColorFactor = [1, 1, 1, 1], baseColorTexture } = material.pbrMetallicRoughness ?? {};
    const { offset = [0, 0], scale: [u, v] = [1, 1], rotation = 0 } = baseColorTexture?.extensions?.KHR_texture_transform ?? {};
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    const glow = material.emissiveTexture ? 0 : material.extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
    gl.bindTexture(gl.TEXTURE_2D, this.textures.get(baseColorTexture?.index) ?? null);
    gl.uniformMatrix3x2fv(uniforms.uvTransform, false, [u * cos, -u * sin, v * sin, v * cos, ...offset]);
    gl.uniform4fv(uniforms.baseColor, baseColorFactor);
    gl.uniform3fv(uniforms.emission, (material.emissiveFactor ?? [0, 0, 0]).map((/** @type {number} */ value) => glow * value));
    gl.uniform1f(uniforms.cutoff, material.alphaMode === "MASK" ? material.alphaCutoff ?? 0.5 : 0);
    gl.uniform1f(uniforms.isBlended, Number(material.alphaMode === "BLEND"));
    gl.depthMask(material.alphaMode !== "BLEND");
    if (material.doubleSided) gl.disable(gl.CULL_FACE);
    else gl.enable(gl.CULL_FACE);
  }

  /** @param {DOMMatrix} viewFromWorld */
  useSun(viewFromWorld) {
    const { gl, glb, uniforms } = this;
    const worldFromSun = this.nodes.get(glb.bake.sun?.node);
    if (!worldFromSun) return;
    const { extensions } = glb.json.nodes[glb.bake.sun.node];
    const { color = [1, 1, 1] } = glb.json.extensions.KHR_lights_punctual.lights[extensions.KHR_lights_punctual.light];
    const { m31, m32, m33 } = viewFromWorld.multiply(worldFromSun);
    gl.uniform3fv(uniforms.toSun, [m31, m32, m33].map((value) => value / Math.hypot(m31, m32, m33)));
    gl.uniform3fv(uniforms.sunlight, color.map((/** @type {number} */ value) => value * extensions[extensionName].light.intensity));
  }

  /** @param {DOMMatrix} viewFromWorld */
  useLamps(viewFromWorld) {
    const { gl } = this;
    const rows = lampRows(this.glb, this.nodes, viewFromWorld);
    gl.activeTexture(gl.TEXTURE3);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 3, rows.length, 0, gl.RGBA, gl.FLOAT, Float32Array.from(rows.flat()));
    gl.activeTexture(gl.TEXTURE0);
    gl.uniform1i(this.uniforms.lampCount, rows.length);
  }

  /** @param {Frame} frame */
  draw({ viewFromWorld, clipFromView, view, exposure }) {
    const { gl, glb, uniforms } = this;
    const [red, green, blue] = glb.bake.sky.map((/** @type {number} */ light) => displayed(exposure * light));
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(red, green, blue, 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.vertexAttrib4f(2, 1, 1, 1, 1);
    gl.uniformMatrix4fv(uniforms.clipFromView, false, clipFromView);
    gl.uniform1f(uniforms.view, view);
    gl.uniform1f(uniforms.exposure, exposure);
    this.useSun(viewFromWorld);
    this.useLamps(viewFromWorld);
    for (const { primitive, material, worldFromMesh, placement } of this.draws) {
      const { front, back = front } = material.extensions[extensionName];
      const { m11, m12, m13, m21, m22, m23, m31, m32, m33 } = worldFromMesh;
      const determinant = m11 * (m22 * m33 - m23 * m32) - m12 * (m21 * m33 - m23 * m31) + m13 * (m21 * m32 - m22 * m31);
      const { count, componentType } = glb.json.accessors[primitive.indices];
      this.useMaterial(material);
      gl.frontFace(determinant < 0 ? gl.CW : gl.CCW);
      gl.uniformMatrix4fv(uniforms.viewFromMesh, false, viewFromWorld.multiply(worldFromMesh).toFloat32Array());
      gl.uniform3fv(uniforms.placement, placement ? [placement.scale, ...placement.offset] : [1, 0, 0]);
      gl.uniform2f(uniforms.pages, placement?.page ?? front.page, placement?.page ?? back.page);
      gl.bindVertexArray(this.vertexArrays.get(primitive) ?? null);
      gl.drawElements(gl.TRIANGLES, count, componentType, 0);
    }
  }
}
