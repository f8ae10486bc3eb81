// The direct light that the lightmap does not hold, under the masks.
import { extensionName } from "./glb.js";

const lampLayers = ["masks", "ids_low", "ids_high", "overflow", "tint_red", "tint_green", "tint_blue"];
const [noMaskId, sunMaskId] = [-1, -2];

export const lightFunctions = `
uniform highp sampler2DArray lampMasks;  // Stacked in the order of lampLayers.
uniform highp sampler2DArray sunMask, sunTint;
uniform highp sampler2D lights;          // See lightRow.
uniform int lightCount, pageCount;
#define LIGHT(n) texelFetch(lights, ivec2(n, row), 0)

// Texels list different lamps, so the filter is done here. A lamp that has lost its channel counts as visible.
vec3 lampMask(int id, vec3 place) {
  ivec3 size = textureSize(lampMasks, 0);
  vec2 position = place.xy * vec2(size.xy) - 0.5;
  vec3 sum = vec3(0.0);
  for (int tap = 0; tap < 4; ++tap) {
    vec2 corner = floor(position) + vec2(tap & 1, tap >> 1), weights = 1.0 - abs(position - corner);
    ivec2 texel = clamp(ivec2(corner), ivec2(0), size.xy - 1);
    #define LAYER(n) texelFetch(lampMasks, ivec3(texel, n * pageCount + int(place.z)), 0)
    vec4 own = vec4(equal(ivec4(255.0 * (LAYER(1) + 256.0 * LAYER(2)) + 0.5), ivec4(id)));
    vec3 visibility = vec3(dot(own, LAYER(0)));
    if (own == vec4(0.0)) {
      visibility = vec3(int(255.0 * LAYER(3)[(id & 31) >> 3] + 0.5) >> (id & 7) & 1);
    } else if (size.z > 4 * pageCount) {
      vec3 srgb = own * mat3x4(LAYER(4), LAYER(5), LAYER(6));
      visibility *= mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
    }
    sum += weights.x * weights.y * visibility;
  }
  return sum;
}

// The vectors are in view space.
vec3 toLight(int row, vec3 position) {
  return LIGHT(0).w < 0.0 ? LIGHT(0).xyz : LIGHT(0).xyz - position;
}

vec3 lightMask(int row, vec3 place) {
  int id = int(LIGHT(2).w);
  if (id == ${sunMaskId}) return texture(sunMask, place).r * texture(sunTint, place).rgb;
  return id == ${noMaskId} ? vec3(1.0) : lampMask(id, place);
}

// Irradiance, with the falloff of KHR_lights_punctual.
vec3 directLight(vec3 position, vec3 normal, vec3 place) {
  vec3 sum = vec3(0.0);
  for (int row = 0; row < lightCount; ++row) {
    vec3 offset = toLight(row, position), direction = normalize(offset);
    float square = max(dot(offset, offset), 1e-4), reach = square * max(LIGHT(0).w, 0.0);
    float cone = clamp(dot(vec4(direction, 1.0), LIGHT(1)), 0.0, 1.0);
    float light = max(dot(normal, direction), 0.0) * max(1.0 - reach * reach, 0.0) * cone * cone / square;
    if (light > 0.0) sum += light * LIGHT(2).rgb * mix(lightMask(row, place), vec3(1.0), LIGHT(3).rgb);
  }
  return sum;
}`;

/**
 * Fills the bound array texture.
 * @param {WebGL2RenderingContext} gl
 * @param {import("./glb.js").Glb} glb
 */
export async function uploadLampMasks(gl, glb) {
  const { layers, pageSize, pages } = glb.bake;
  const present = lampLayers.flatMap((name) => layers[`lamp_${name}`] ?? []);
  if (!present.length) return;
  const bytes = await new Blob(await Promise.all(present.map(({ bufferView }) => glb.inflate(bufferView)))).arrayBuffer();
  const { density } = layers.lamp_masks;
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, pageSize[0] * density, pageSize[1] * density, pages * present.length, 0,
    gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(bytes));
}

/** @typedef {import("./glb.js").Json & {worldFromLight: DOMMatrix, hasMask: boolean}} LiveLight */

/**
 * With the keys of both KHR_lights_punctual and Gnomon's extension. The sun is first.
 * @param {import("./glb.js").Glb} glb
 * @param {Map<number, DOMMatrix>} nodes
 * @returns {LiveLight[]}
 */
export function liveLights({ json, bake }, nodes) {
  return [...nodes].flatMap(([index, worldFromLight]) => {
    const { extensions, name } = json.nodes[index];
    const own = extensions?.[extensionName]?.light;
    if (!own || own.bake === "all") return [];
    const punctual = json.extensions.KHR_lights_punctual.lights[extensions.KHR_lights_punctual.light];
    const isMaskedSun = index === bake.sun?.node && bake.layers.shadowmask;
    const maskId = isMaskedSun ? sunMaskId : bake.layers.lamp_masks && "maskId" in own ? own.maskId : noMaskId;
    return [{ name, ...punctual, ...own, worldFromLight, maskId, hasMask: maskId !== noMaskId }];
  }).sort((a, b) => Number(b.maskId === sunMaskId) - Number(a.maskId === sunMaskId));
}

/**
 * Four texels: its position and 1 / range^2, or the direction to it and -1; its cone as a linear function of the direction
 * to it; its colour and mask's id; and its shadows' colour.
 * @param {LiveLight} light
 * @param {DOMMatrix} viewFromWorld
 */
export function lightRow(light, viewFromWorld) {
  const { type, color = [1, 1, 1], intensity, range = Infinity, spot, cone, maskId, shadowColor = [0, 0, 0] } = light;
  const { m31, m32, m33, m41, m42, m43 } = viewFromWorld.multiply(light.worldFromLight);
  const axis = [m31, m32, m33].map((value) => value / Math.hypot(m31, m32, m33));
  const [inner, outer] = (cone ?? [spot?.innerConeAngle ?? 0, spot?.outerConeAngle ?? Math.PI / 4]).map(Math.cos);
  const slope = 1 / Math.max(inner - outer, 1e-4);
  return [...type === "directional" ? [...axis, -1] : [m41, m42, m43, range ** -2],
    ...type === "spot" ? [...axis, -outer].map((value) => slope * value) : [0, 0, 0, 1],
    ...color.map((/** @type {number} */ value) => value * intensity), maskId, ...shadowColor, 0];
}
