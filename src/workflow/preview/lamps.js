// The direct light of the point and spot lights with `bake = "indirect"`, under their masks.
import { extensionName } from "./glb.js";

const lampLayers = ["masks", "ids_low", "ids_high", "overflow", "tint_red", "tint_green", "tint_blue"];

export const lampFunctions = `
uniform highp sampler2DArray lampMasks;  // Stacked in the order of lampLayers.
uniform highp sampler2D lamps;
uniform int lampCount, pageCount;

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

// Irradiance, with the falloff of KHR_lights_punctual. The vectors are in view space.
vec3 lamplight(vec3 position, vec3 normal, vec3 place) {
  vec3 sum = vec3(0.0);
  for (int row = 0; row < lampCount; ++row) {
    #define LAMP(n) texelFetch(lamps, ivec2(n, row), 0)
    vec3 toLamp = LAMP(0).xyz - position, direction = normalize(toLamp);
    float square = max(dot(toLamp, toLamp), 1e-4), reach = square * LAMP(0).w;
    float cone = clamp(dot(vec4(direction, 1.0), LAMP(1)), 0.0, 1.0);
    float light = max(dot(normal, direction), 0.0) * max(1.0 - reach * reach, 0.0) * cone * cone / square;
    if (light == 0.0) continue;
    vec4 color = LAMP(2);
    sum += light * color.rgb * (color.w < 0.0 ? vec3(1.0) : lampMask(int(color.w), place));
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

/**
 * Three texels for each lamp: its position and 1 / range^2, its cone as a linear function of the direction to it, and its
 * colour and mask's id.
 * @param {import("./glb.js").Glb} glb
 * @param {Map<number, DOMMatrix>} nodes
 * @param {DOMMatrix} viewFromWorld
 */
export function lampRows({ json }, nodes, viewFromWorld) {
  return [...nodes].flatMap(([index, worldFromLamp]) => {
    const { extensions } = json.nodes[index];
    const own = extensions?.[extensionName]?.light;
    if (own?.bake !== "indirect") return [];
    const { lights } = json.extensions.KHR_lights_punctual;
    const { type, color = [1, 1, 1], range = Infinity, spot } = lights[extensions.KHR_lights_punctual.light];
    if (type === "directional") return [];
    const { m31, m32, m33, m41, m42, m43 } = viewFromWorld.multiply(worldFromLamp);
    const [inner, outer] = [spot?.innerConeAngle ?? 0, spot?.outerConeAngle ?? Math.PI / 4].map(Math.cos);
    const slope = 1 / Math.max(inner - outer, 1e-4);
    const axis = [m31, m32, m33].map((value) => slope * value / Math.hypot(m31, m32, m33));
    return [[m41, m42, m43, range ** -2, ...type === "spot" ? [...axis, -outer * slope] : [0, 0, 0, 1],
      ...color.map((/** @type {number} */ value) => value * own.intensity), own.maskId ?? -1]];
  });
}
