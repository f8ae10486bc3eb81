// Turns a scene.glb's layers and images into textures.
import { uploadLampMasks } from "./lights.js";

/** The shader's samplers, in the order of their units. */
export const samplers = ["baseTexture", "glowTexture", "lights", "sky", "lightmap", "sunMask", "sunTint", "lampMasks"];

/** @type {(gl: WebGL2RenderingContext, sampler: string) => void} */
export function activate(gl, sampler) {
  gl.activeTexture(gl.TEXTURE0 + samplers.indexOf(sampler));
}

/** @type {(gl: WebGL2RenderingContext, sampler: string, target: number, filter: number) => void} */
function bindNew(gl, sampler, target, filter) {
  activate(gl, sampler);
  gl.bindTexture(target, gl.createTexture());
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, name, gl.CLAMP_TO_EDGE);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {import("./glb.js").Glb} glb
 * @param {string} sampler
 * @param {import("./glb.js").Json | undefined} layer All white if there is none.
 */
async function uploadLayer(gl, glb, sampler, layer) {
  const bytes = layer ? await glb.inflate(layer.bufferView) : Uint8Array.of(255, 255, 255).buffer;
  const [width, height] = glb.bake.pageSize.map((/** @type {number} */ side) => layer ? side * layer.density : 1);
  const [internal, format, type] = layer?.format === "rgb9e5" ? [gl.RGB9_E5, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV] :
    layer?.format === "r8" ? [gl.R8, gl.RED, gl.UNSIGNED_BYTE] : [gl.SRGB8, gl.RGB, gl.UNSIGNED_BYTE];
  bindNew(gl, sampler, gl.TEXTURE_2D_ARRAY, gl.LINEAR);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, internal, width, height, layer ? glb.bake.pages : 1, 0, format, type,
    type === gl.UNSIGNED_BYTE ? new Uint8Array(bytes) : new Uint32Array(bytes));
}

/**
 * Binds a texture to each sampler but the materials'.
 * @param {WebGL2RenderingContext} gl
 * @param {import("./glb.js").Glb} glb
 */
export async function uploadBake(gl, glb) {
  const { layers, pageSize, sky, skyImage } = glb.bake;
  const { irradiance, shadowmask, fine_shadowmask: fineMask, shadowmask_tint: tint } = layers;
  if (!irradiance) throw new Error("Nothing in this scene is static, so it has no lightmap.");
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  await uploadLayer(gl, glb, "lightmap", irradiance);
  const fits = fineMask && fineMask.density * Math.max(...pageSize) <= gl.getParameter(gl.MAX_TEXTURE_SIZE);
  await uploadLayer(gl, glb, "sunMask", fits ? fineMask : shadowmask);
  await uploadLayer(gl, glb, "sunTint", tint);
  bindNew(gl, "lights", gl.TEXTURE_2D, gl.NEAREST);
  bindNew(gl, "lampMasks", gl.TEXTURE_2D_ARRAY, gl.NEAREST);
  await uploadLampMasks(gl, glb);
  bindNew(gl, "sky", gl.TEXTURE_2D, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT);
  if (!skyImage) return gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB9_E5, 1, 1, 0, gl.RGB, gl.FLOAT, Float32Array.from(sky));
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB9_E5, skyImage.size[0], skyImage.size[1], 0, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV,
    new Uint32Array(await glb.inflate(skyImage.bufferView)));
}

/**
 * A material's colour texture. It is white if there is none, or if the browser cannot decode it.
 * @param {WebGL2RenderingContext} gl
 * @param {import("./glb.js").Glb} glb
 * @param {number | undefined} index
 */
export async function uploadImage(gl, glb, index) {
  const { source, sampler, extensions } = glb.json.textures[index ?? -1] ?? {};
  const image = glb.json.images[extensions?.EXT_texture_webp?.source ?? source];
  const pixels = image && await createImageBitmap(new Blob([glb.view(image.bufferView)]),
    { premultiplyAlpha: "none", colorSpaceConversion: "none" }).catch(() => undefined);
  const texture = gl.createTexture();
  activate(gl, "baseTexture");
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE,
    pixels ?? new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1));
  gl.generateMipmap(gl.TEXTURE_2D);
  const { wrapS = gl.REPEAT, wrapT = gl.REPEAT, magFilter = gl.LINEAR } = glb.json.samplers[sampler] ?? {};
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrapS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrapT);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magFilter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return { texture, isMissing: index !== undefined && !pixels };
}
