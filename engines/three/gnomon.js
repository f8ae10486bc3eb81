// Lights a scene.glb from `gnomon bake -o` in three.js, with WebGLRenderer. MIT licence. See docs/engines.md.
//
//   const gltf = await new GLTFLoader().loadAsync("scene.glb");
//   const bake = await applyBake(gltf);
//   scene.add(gltf.scene);
//   bake.setUp(renderer, scene);
//   bake.update(camera);  // Before each frame.
import * as THREE from "three";

const extensionName = "GNOMON_baked_light";
const maskModes = ["distance", "overlay", "always", "static", "off"];
const lampLayers = ["masks", "ids_low", "ids_high", "overflow", "tint_red", "tint_green", "tint_blue"];
const lampFaceSize = 256;
// three.js orders the lights as it likes, so a lamp tells the shader who it is in the last bits of its `decay`.
const decayStep = 2 ** -22;

/** @typedef {import("three/addons/loaders/GLTFLoader.js").GLTF} GLTF */
/** @typedef {Record<string, any>} Json */

/** As the body of a function of `x`, the exposed radiance. three.js has the other two curves. */
const toneCurves = { filmic: "return x * (x + 0.14) / (x * (x + 0.36) + 0.09);", none: "return min(x, 1.0);" };

// A blended caster covers its share of the shadow map's texels, in a Bayer pattern.
const ditherCode = /* glsl */ `
ivec2 texel = ivec2(gl_FragCoord.xy) & 3;
int rank = ((texel.x ^ texel.y) & 1) * 8 + (texel.y & 1) * 4 + ((texel.x ^ texel.y) & 2) + (texel.y >> 1);
if (bakedOpacity * diffuseColor.a < (float(rank) + 0.5) / 16.0) discard;
`;

const vertexDeclarations = /* glsl */ `
attribute vec2 bakedFront, bakedBack;
attribute vec4 bakedPlacement;  // The scale, the offset, and how many pages further on.
uniform vec2 bakedPages;
centroid varying vec4 vBakedUvs;
flat varying vec3 vBakedSides;  // The two pages, and whether three.js takes the back for the front.
`;

const vertexCode = /* glsl */ `
vBakedUvs = vec4(bakedFront, bakedBack) * bakedPlacement.x + bakedPlacement.yzyz;
vBakedSides = vec3(bakedPages + bakedPlacement.w, 0.0);
#ifdef USE_INSTANCING
if (determinant(instanceMatrix) < 0.0) vBakedSides.z = 1.0;
#endif
#ifdef FLIP_SIDED
vBakedSides.z = 1.0 - vBakedSides.z;
#endif
`;

// three.js biases a shadow look-up along the normal, which would bury a sheet whose back is to the sun.
const shadowBiasCode = /* glsl */ `
#ifdef DOUBLE_SIDED
if (dot(transformedNormal, mat3(viewMatrix) * bakedToSun) < 0.0) transformedNormal = -transformedNormal;
#endif
`;

const lightmapFunctions = /* glsl */ `
uniform highp sampler2DArray bakedIrradiance, bakedFineMask, bakedTint;
uniform highp sampler2DArray bakedMask;  // In alpha. The colour is the direction map.
uniform mat4 bakedFromWorld;
uniform vec3 bakedToSun, bakedShadowColor;
uniform vec3 bakedFade;  // The depths at which it starts and ends, and the index of the mode.
centroid varying vec4 vBakedUvs;
flat varying vec3 vBakedSides;

vec3 bakedPlace() {
  return gl_FrontFacing == (vBakedSides.z == 0.0) ? vec3(vBakedUvs.xy, vBakedSides.x) : vec3(vBakedUvs.zw, vBakedSides.y);
}

// The cubic B-spline, from four bilinear taps (Sigg and Hadwiger, GPU Gems 2, chapter 20).
vec3 bakedFlatLight(vec3 place) {
  vec2 size = vec2(textureSize(bakedIrradiance, 0).xy);
  vec2 cell = floor(place.xy * size - 0.5), t = place.xy * size - 0.5 - cell, s = 1.0 - t;
  vec2 share = s * s * s / 6.0 + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
  vec2 low = (cell + 0.5 - s * s * s / 6.0 / share) / size;
  vec2 high = (cell + 1.5 + t * t * t / 6.0 / (1.0 - share)) / size;
  #define BAKED_TAP(u, v) textureLod(bakedIrradiance, vec3(u.x, v.y, place.z), 0.0).rgb
  return mix(mix(BAKED_TAP(high, high), BAKED_TAP(low, high), share.x),
             mix(BAKED_TAP(high, low), BAKED_TAP(low, low), share.x), share.y);
}

// Part of the light comes from one direction, which makes a normal map show.
vec3 bakedLight(vec3 viewPosition, vec3 bumped, vec3 normal) {
  vec3 place = bakedPlace();
  vec3 lean = mat3(viewMatrix) * (((255.0 * textureLod(bakedMask, place, 0.0).rgb - 128.0) / 100.0) * mat3(bakedFromWorld));
  float rise = 1.2 * dot(lean, normal), share = rise + sqrt(rise * rise + 1.8 * dot(lean, lean));
  vec3 toLight = (lean + 2.0 / 3.0 * share * normal) / max(share, 1e-6);
  float cosine = dot(normal, toLight);
  share = min(share, 1.0) * smoothstep(0.02, 0.15, cosine);
  return bakedFlatLight(place) * mix(1.0, max(dot(bumped, toLight), 0.0) / max(cosine, 0.02), share);
}

// The Catmull-Rom spline, which keeps an edge sharp. Its two inner weights share one bilinear tap.
float bakedSharpMask(vec3 place) {
  vec2 size = vec2(textureSize(bakedFineMask, 0).xy);
  vec2 cell = floor(place.xy * size - 0.5), t = place.xy * size - 0.5 - cell, s = 1.0 - t;
  vec2 weights[3] = vec2[](-0.5 * t * s * s, 1.0 + 0.5 * t * s, -0.5 * s * t * t);
  vec2 steps[3] = vec2[](vec2(-1.0), (1.0 + s * s * (1.5 * s - 2.5)) / weights[1], vec2(2.0));
  float sum = 0.0;
  for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x) {
    vec2 uv = (cell + 0.5 + vec2(steps[x].x, steps[y].y)) / size;
    sum += weights[x].x * weights[y].y * textureLod(bakedFineMask, vec3(uv, place.z), 0.0).r;
  }
  return saturate(sum);
}

vec3 bakedSunAndMask(vec3 place, vec2 texels, vec3 unshadowed, vec3 shadowed, float depth) {
  int mode = int(bakedFade.z);
  float fade = 1.0;
  #if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
  fade = smoothstep(bakedFade.x, bakedFade.y, depth);
  #endif
  vec3 faded = mix(shadowed, unshadowed, fade);
  if (mode == 4) return faded;
  // The fine mask would shimmer where a pixel spans several of its texels.
  float mask = mix(bakedSharpMask(place), textureLod(bakedMask, place, 0.0).a, smoothstep(2.0, 4.0, sqrt(texels.x * texels.y)));
  // A shadow map leaks at corners. Where the mask is wholly dark, the sun is known to be blocked.
  if (mode == 0) return mix(shadowed * smoothstep(0.0, 0.1, mask), mask * unshadowed, fade);
  return mode == 3 ? mask * unshadowed : min(faded, mask * unshadowed);
}

// A directional light's colour, with the mask and the glass joined to three.js's own shadow if it is the sun that was baked.
vec3 bakedSunlight(vec3 direction, vec3 unshadowed, vec3 shadowed, float depth) {
  const float sameDirection = 0.99999;  // The cosine of a quarter of a degree.
  vec3 place = bakedPlace();
  vec2 texels = fwidth(place.xy) * vec2(textureSize(bakedFineMask, 0).xy);
  if (dot(direction, mat3(viewMatrix) * bakedToSun) < sameDirection) return shadowed;
  vec3 tinted = bakedSunAndMask(place, texels, unshadowed, shadowed, depth) * textureLod(bakedTint, place, 0.0).rgb;
  return mix(tinted, unshadowed, bakedShadowColor);
}
`;

// The lamps' layers are stacked in the order of `lampLayers`. Texels list different lamps, so the filter is done here.
const lampMaskFunctions = /* glsl */ `
uniform highp sampler2DArray bakedLampMasks;
uniform int bakedPageCount;

// Negative where the lamp has lost its channel.
vec3 bakedLampMask(int id) {
  vec3 place = bakedPlace(), sum = vec3(0.0);
  ivec3 size = textureSize(bakedLampMasks, 0);
  vec2 position = place.xy * vec2(size.xy) - 0.5;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 corner = floor(position) + vec2(tap & 1, tap >> 1), weights = 1.0 - abs(position - corner);
    ivec2 texel = clamp(ivec2(corner), ivec2(0), size.xy - 1);
    #define BAKED_LAYER(n) texelFetch(bakedLampMasks, ivec3(texel, n * bakedPageCount + int(place.z)), 0)
    vec4 own = vec4(equal(ivec4(255.0 * (BAKED_LAYER(1) + 256.0 * BAKED_LAYER(2)) + 0.5), ivec4(id)));
    if (own == vec4(0.0)) {
      if ((int(255.0 * BAKED_LAYER(3)[(id & 31) >> 3] + 0.5) >> (id & 7) & 1) == 1) return vec3(-1.0);
      continue;
    }
    vec4 tint = vec4(1.0);
    if (size.z > 4 * bakedPageCount) tint.rgb = own * mat3x4(BAKED_LAYER(4), BAKED_LAYER(5), BAKED_LAYER(6));
    sum += weights.x * weights.y * dot(own, BAKED_LAYER(0)) * sRGBTransferEOTF(tint).rgb;
  }
  return sum;
}
`;

const lampFunctions = (/** @type {boolean} */ hasMask) => /* glsl */ `
uniform highp sampler2DArray bakedLampDepths;

// See LampShadows for the layout. Both vectors are in view space.
float bakedLampShadow(int id, vec3 fromLamp, vec3 normal) {
  const float side = ${lampFaceSize}.0, liftTexels = 3.0, halfFloatError = 0.002;
  vec3 lifted = fromLamp + normal * length(fromLamp) * liftTexels * 2.0 / side;
  vec3 ray = mat3(bakedFromWorld) * (lifted * mat3(viewMatrix)), lengths = abs(ray);
  int axis = lengths.x >= max(lengths.y, lengths.z) ? 0 : lengths.y >= lengths.z ? 1 : 2;
  vec2 onFace = vec2(-ray[(axis + 1) % 3] / ray[axis], ray[(axis + 2) % 3] / lengths[axis]);
  vec2 position = (0.5 + 0.5 * onFace) * side - 0.5;
  float lit = 0.0;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 corner = floor(position) + vec2(tap & 1, tap >> 1), weights = 1.0 - abs(position - corner);
    vec2 texel = clamp(corner, 0.0, side - 1.0) + side * vec2(axis, ray[axis] < 0.0);
    float depthRatio = lengths[axis] * texelFetch(bakedLampDepths, ivec3(texel, id), 0).r;
    if (depthRatio < 1.0 + halfFloatError) lit += weights.x * weights.y;
  }
  return lit;
}

// Gives a lamp of the bake Gnomon's falloff and the static casters' shadows. Other lights are left as they are.
void bakedLamp(inout IncidentLight light, vec3 color, vec3 fromLamp, float range, float decay, vec3 normal) {
  int tag = int(round((decay - 2.0) / ${decayStep})) - 1, id = tag >> 1;
  if (tag < 0 || id >= textureSize(bakedLampDepths, 0).z || !light.visible) return;
  vec3 visibility = vec3(-1.0);
  ${hasMask ? "if ((tag & 1) == 0) visibility = bakedLampMask(id);" : ""}
  if (visibility.r < 0.0) visibility = vec3(bakedLampShadow(id, fromLamp, normal));
  float window = range > 0.0 ? saturate(1.0 - pow4(length(fromLamp) / range)) : 1.0;
  light.color = color * visibility * window / max(dot(fromLamp, fromLamp), 1e-4);
}

float bakedCone(float cosine, float outer, float inner) {
  return pow2(saturate((cosine - outer) / max(inner - outer, 1e-4)));
}
`;

const lampCode = (/** @type {string} */ lamp, /** @type {string} */ cone) => /* glsl */ `
bakedLamp(directLight, ${lamp}.color * ${cone}, geometryPosition - ${lamp}.position, ${lamp}.distance, ${lamp}.decay,
  nonPerturbedNormal);
`;
const spotCone = "bakedCone(dot(directLight.direction, spotLight.direction), spotLight.coneCos, spotLight.penumbraCos)";

const probeFunctions = /* glsl */ `
uniform highp sampler3D bakedProbes;  // The six faces of the ambient cubes are stacked along z.
uniform mat4 bakedFromWorld;
uniform vec3 bakedProbeCorner, bakedProbesPerMetre;

vec3 bakedLight(vec3 viewPosition, vec3 viewNormal, vec3 unbumped) {
  vec3 position = (bakedFromWorld * vec4((viewPosition - viewMatrix[3].xyz) * mat3(viewMatrix), 1.0)).xyz;
  vec3 normal = normalize(mat3(bakedFromWorld) * (viewNormal * mat3(viewMatrix)));
  vec3 size = vec3(textureSize(bakedProbes, 0)), grid = size / vec3(1.0, 1.0, 6.0);
  vec3 cell = clamp((position - bakedProbeCorner) * bakedProbesPerMetre, vec3(0.0), grid - 1.0) + 0.5;
  vec3 light = vec3(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    float face = float(2 * axis) + (normal[axis] < 0.0 ? 1.0 : 0.0);
    light += normal[axis] * normal[axis] * textureLod(bakedProbes, (cell + vec3(0.0, 0.0, face * grid.z)) / size, 0.0).rgb;
  }
  return light;
}
`;

// The bake holds the sky already, so it replaces ambient light and the diffuse part of an environment map. That map's
// reflections dim where less of it arrives. Without one, metals reflect the baked light.
const indirectCode = /* glsl */ `
irradiance = PI * bakedLight(geometryPosition, geometryNormal, nonPerturbedNormal);
#if defined(RE_IndirectSpecular) && defined(USE_ENVMAP)
radiance *= saturate(2.0 * dot(irradiance, vec3(1.0)) / max(dot(getIBLIrradiance(geometryNormal), vec3(1.0)), 1e-6));
#elif defined(RE_IndirectSpecular)
radiance += irradiance / PI;
#endif
${Number.parseInt(THREE.REVISION) < 188 ? "iblIrradiance = vec3(0.0);" : ""}
`;

/**
 * @param {string} source One of three.js's shaders.
 * @param {string} mark
 * @param {string} code
 * @param {string} [after] The mark is looked for past this.
 */
function insertBefore(source, mark, code, after = "") {
  const start = source.indexOf(after);
  const at = source.indexOf(mark, start);
  if (start < 0 || at < 0) throw new Error(`gnomon.js does not know the shaders of three.js r${THREE.REVISION}`);
  return `${source.slice(0, at)}${code}\n${source.slice(at)}`;
}

/**
 * @param {GLTF} gltf
 * @param {number} bufferView
 */
async function inflate(gltf, bufferView) {
  const stream = new Blob([await gltf.parser.getDependency("bufferView", bufferView)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/**
 * @template {THREE.Texture} Texture
 * @param {Texture} texture
 * @param {THREE.PixelFormat} format
 * @param {THREE.TextureDataType} type
 */
function filtered(texture, format, type) {
  return Object.assign(texture, { format, type, minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true });
}

/**
 * @param {GLTF} gltf
 * @param {Json} bake
 * @param {Json | undefined} layer
 */
async function loadLayer(gltf, bake, layer) {
  if (!layer) return filtered(new THREE.DataArrayTexture(Uint8Array.of(255)), THREE.RedFormat, THREE.UnsignedByteType);
  const bytes = await inflate(gltf, layer.bufferView);
  const isLight = layer.format === "rgb9e5";
  const texture = new THREE.DataArrayTexture(isLight ? new Uint32Array(bytes) : new Uint8Array(bytes),
    bake.pageSize[0] * layer.density, bake.pageSize[1] * layer.density, bake.pages);
  return isLight ? filtered(texture, THREE.RGBFormat, THREE.UnsignedInt5999Type)
    : filtered(texture, THREE.RedFormat, THREE.UnsignedByteType);
}

/**
 * Four channels from layers of fewer, which have one density. A layer that the file lacks gives `fill`.
 * @param {GLTF} gltf
 * @param {Json} bake
 * @param {{layer?: Json, channels: number[], fill: number}[]} parts
 */
async function loadChannels(gltf, bake, parts) {
  const density = parts.find(({ layer }) => layer)?.layer?.density;
  const [width, height, pages] = density ? [bake.pageSize[0] * density, bake.pageSize[1] * density, bake.pages] : [1, 1, 1];
  const texels = new Uint8Array(4 * width * height * pages);
  for (const { layer, channels, fill } of parts) {
    const bytes = layer && new Uint8Array(await inflate(gltf, layer.bufferView));
    channels.forEach((channel, from) => {
      for (let at = 0; 4 * at < texels.length; ++at) texels[4 * at + channel] = bytes?.[at * channels.length + from] ?? fill;
    });
  }
  return filtered(new THREE.DataArrayTexture(texels, width, height, pages), THREE.RGBAFormat, THREE.UnsignedByteType);
}

/**
 * Even a uniform sky is a texture, since three.js puts no tone curve on a plain colour.
 * @param {GLTF} gltf
 * @param {Json} bake
 */
async function loadSky(gltf, { sky, skyImage }) {
  const [width, height] = skyImage?.size ?? [128, 64];
  const words = skyImage && new Uint32Array(await inflate(gltf, skyImage.bufferView));
  const texels = new Uint16Array(4 * width * height).map((_, at) => {
    // three.js has the bottom row first, and +X in the middle.
    const [x, y, channel] = [((at >> 2) + Math.round(width / 4)) % width, height - 1 - Math.floor(at / 4 / width), at % 4];
    const word = words?.[y * width + x];
    return THREE.DataUtils.toHalfFloat(channel === 3 ? 1 : words ? (word >>> 9 * channel & 511) * 2 ** ((word >>> 27) - 24) : sky[channel]);
  });
  const texture = filtered(new THREE.DataTexture(texels, width, height), THREE.RGBAFormat, THREE.HalfFloatType);
  return Object.assign(texture, { mapping: THREE.EquirectangularReflectionMapping });
}

/**
 * Glass casts no shadow, since the bake has its tint. A blended surface casts as much of one as it is opaque.
 * @param {THREE.Mesh<THREE.BufferGeometry, THREE.MeshPhysicalMaterial>} mesh
 * @param {boolean} casts
 */
function setShadow(mesh, casts) {
  const { transmission, transparent, opacity, userData } = mesh.material;
  mesh.castShadow = casts && !(transmission > 0) && (userData.gltfExtensions?.[extensionName]?.castShadows ?? true);
  mesh.receiveShadow = true;
  if (!mesh.geometry.attributes.normal) mesh.geometry.computeVertexNormals();  // For the normal bias. Shading stays flat.
  if (!transparent) return;
  const dithered = new THREE.MeshDepthMaterial({ depthPacking: THREE.RGBADepthPacking });
  dithered.onBeforeCompile = (shader) => {
    shader.uniforms.bakedOpacity = { value: opacity };
    shader.fragmentShader = insertBefore(`uniform float bakedOpacity;\n${shader.fragmentShader}`, "#include <alphatest_fragment>",
      ditherCode);
  };
  mesh.customDepthMaterial = dithered;
}

/** @param {THREE.Material} material */
function sidesOf(material) {
  const own = material.userData.gltfExtensions?.[extensionName];
  return own?.front ? own : undefined;
}

/**
 * One texture holds all the lamps' layers, since WebGL may have only 16 units.
 * @param {GLTF} gltf
 * @param {Json} bake
 */
async function loadLampMasks(gltf, { layers, pageSize, pages }) {
  const present = lampLayers.flatMap((name) => layers[`lamp_${name}`] ?? []);
  const bytes = await new Blob(await Promise.all(present.map(({ bufferView }) => inflate(gltf, bufferView)))).arrayBuffer();
  const { density } = layers.lamp_masks;
  const texture = new THREE.DataArrayTexture(new Uint8Array(bytes), pageSize[0] * density, pageSize[1] * density, pages * present.length);
  return Object.assign(texture, { needsUpdate: true });
}

/**
 * @param {GLTF} gltf
 * @param {Json} probes
 */
async function probeUniforms(gltf, { min, max, size, bufferView }) {
  const cubes = new Float32Array(await inflate(gltf, bufferView));
  const count = cubes.length / 18;
  const texels = new Uint16Array(4 * 6 * count);
  cubes.forEach((light, index) => {
    const [probe, face, channel] = [Math.floor(index / 18), Math.floor(index / 3) % 6, index % 3];
    texels[4 * (face * count + probe) + channel] = THREE.DataUtils.toHalfFloat(light);
  });
  const texture = new THREE.Data3DTexture(texels, size[0], size[1], 6 * size[2]);
  return {
    bakedProbes: { value: filtered(texture, THREE.RGBAFormat, THREE.HalfFloatType) },
    bakedProbeCorner: { value: min },
    bakedProbesPerMetre: { value: [0, 1, 2].map((axis) => max[axis] > min[axis] ? (size[axis] - 1) / (max[axis] - min[axis]) : 0) },
  };
}

/**
 * A geometry that shares the mesh's buffers, and adds what is this copy's own: its place in the atlas.
 * @param {THREE.BufferGeometry} shared
 * @param {Json} sides The material's part of the extension.
 * @param {Json[]} placements
 */
function placedGeometry(shared, { front, back = front }, placements) {
  const geometry = new THREE.BufferGeometry();
  const { name, index, morphAttributes, morphTargetsRelative, boundingBox, boundingSphere, userData } = shared;
  Object.assign(geometry, { name, index, morphAttributes, morphTargetsRelative, boundingBox, boundingSphere, userData });
  const uvs = (/** @type {number} */ set) => shared.getAttribute(set <= 3 ? `uv${set}` : `texcoord_${set}`);
  const numbers = placements.flatMap(({ scale, offset, page }) => [scale, ...offset, page - front.page]);
  geometry.attributes = {
    ...shared.attributes,
    bakedFront: uvs(front.texCoord),
    bakedBack: uvs(back.texCoord),
    bakedPlacement: new THREE.InstancedBufferAttribute(Float32Array.from(numbers), 4),
  };
  return geometry;
}

/**
 * Depth maps of the static casters, for wherever a lamp has no mask. three.js's own would take a texture unit for each
 * lamp, and be drawn in every frame. Each lamp has a layer of 1 / depth, with a cube's faces side by side: x, y and z in
 * the columns, and the positive ones in the lower row. All of it is in the space of the scene's root.
 */
class LampShadows {
  /** @param {number} count */
  constructor(count) {
    this.target = new THREE.WebGLArrayRenderTarget(3 * lampFaceSize, 2 * lampFaceSize, count,
      { format: THREE.RedFormat, type: THREE.HalfFloatType });
    this.target.scissorTest = true;
    this.casters = new THREE.Scene();
    this.casters.background = new THREE.Color(0);
    this.radius = { value: 0 };
    /** @type {{light: THREE.PointLight | THREE.SpotLight, id: number, size: number, position: THREE.Vector3, isDrawn: boolean}[]} */
    this.lamps = [];
    /** @type {WeakSet<THREE.WebGLRenderer>} */
    this.renderers = new WeakSet();
  }

  /**
   * @param {THREE.PointLight | THREE.SpotLight} light
   * @param {Json} own The node's `light`.
   */
  addLamp(light, { maskId: id, size }) {
    light.decay = 2 + (2 * id + 1) * decayStep;
    this.lamps.push({ light, id, size, position: light.getWorldPosition(new THREE.Vector3()), isDrawn: false });
  }

  /** @param {THREE.Mesh<THREE.BufferGeometry, THREE.MeshPhysicalMaterial>} mesh */
  addCaster(mesh) {
    const { map, opacity, alphaTest, transparent } = mesh.material;
    const cutoff = transparent ? 0.5 : alphaTest;
    const material = new THREE.MeshBasicMaterial({ map: cutoff ? map : null, opacity, alphaTest: cutoff, side: THREE.DoubleSide });
    material.onBeforeCompile = (shader) => {
      // A triangle that lies wholly inside the lamp's sphere is its bulb.
      shader.uniforms.radius = this.radius;
      shader.vertexShader = insertBefore(`uniform float radius; varying float vOutside;\n${shader.vertexShader}`,
        "#include <fog_vertex>", "vOutside = step(radius, length(mvPosition.xyz));");
      shader.fragmentShader = insertBefore(`varying float vOutside;\n${shader.fragmentShader}`,
        "#include <dithering_fragment>", "if (vOutside == 0.0) discard; gl_FragColor = vec4(gl_FragCoord.w);");
    };
    const caster = Object.assign(mesh.clone(false), { material, matrixAutoUpdate: false });
    mesh.updateWorldMatrix(true, false);
    caster.matrix.copy(mesh.matrixWorld);
    this.casters.add(caster);
  }

  /**
   * A lamp that has moved gives up its mask, and its map is drawn again.
   * @param {THREE.Matrix4} rootFromWorld
   */
  follow(rootFromWorld) {
    const tolerance = 1e-3;  // Metres.
    for (const lamp of this.lamps) {
      const position = lamp.light.getWorldPosition(new THREE.Vector3()).applyMatrix4(rootFromWorld);
      if (position.distanceTo(lamp.position) < tolerance) continue;
      Object.assign(lamp, { position, isDrawn: false });
      lamp.light.decay = 2 + (2 * lamp.id + 2) * decayStep;
    }
  }

  /**
   * Draws the maps that are out of date. It may be called in the middle of a frame.
   * @param {THREE.WebGLRenderer} renderer
   */
  draw(renderer) {
    const stale = this.lamps.filter(({ isDrawn }) => !isDrawn || !this.renderers.has(renderer));
    if (!stale.length) return;
    this.renderers.add(renderer);
    const [target, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
    const [{ autoClear, clippingPlanes }, { enabled }] = [renderer, renderer.xr];
    Object.assign(renderer, { autoClear: true, clippingPlanes: [] }).xr.enabled = false;
    const camera = new THREE.PerspectiveCamera(90, 1, 0.01, 1e4);
    for (const lamp of stale) {
      lamp.isDrawn = true;
      this.radius.value = lamp.size;
      camera.position.copy(lamp.position);
      for (let index = 0; index < 6; ++index) {
        const [axis, row] = [index % 3, Math.floor(index / 3)];
        camera.up.set(0, 0, 0).setComponent((axis + 2) % 3, 1);
        camera.lookAt(new THREE.Vector3().setComponent(axis, row ? -1 : 1).add(lamp.position));
        this.target.scissor.copy(this.target.viewport.set(axis, row, 1, 1).multiplyScalar(lampFaceSize));
        renderer.setRenderTarget(this.target, lamp.id);
        renderer.render(this.casters, camera);
      }
    }
    Object.assign(renderer, { autoClear, clippingPlanes }).xr.enabled = enabled;
    renderer.setRenderTarget(target, face, level);
  }
}

/** A loaded bake. */
export class Bake {
  /**
   * Use `applyBake`.
   * @param {THREE.Object3D} root
   * @param {Json} json
   * @param {Record<string, THREE.IUniform>} uniforms
   * @param {THREE.Texture} background
   * @param {LampShadows} [lampShadows]
   */
  constructor(root, json, uniforms, background, lampShadows) {
    /** The camera that Gnomon renders from. @type {THREE.PerspectiveCamera | THREE.OrthographicCamera | undefined} */
    this.camera = undefined;
    /** @type {THREE.DirectionalLight | undefined} */
    this.sun = undefined;
    /** The sky's mean radiance, for a background. */
    this.sky = new THREE.Color().fromArray(json.sky);
    /** The sky as it is seen. It also serves as `scene.environment`. @type {THREE.Texture} */
    this.background = background;
    /** @private @type {{exposure: number, toneCurve?: string}} */
    this.picture = { exposure: json.exposure, toneCurve: json.toneCurve };
    /** The view depth at which three.js's shadows have faded into the mask. @type {number} */
    this.maxDistance = json.sun?.maxDistance ?? 0;
    /** The share of that distance which the fade takes. @type {number} */
    this.fade = json.sun?.fade ?? 0;
    /** As `shadowmask.mode` in a scene file. @type {string} */
    this.mode = json.sun?.mode ?? "off";
    /** In the root's space. The sun's shadow map ends at this sphere: widen it for objects of your own outside it. */
    this.bounds = new THREE.Box3().setFromObject(root).getBoundingSphere(new THREE.Sphere());
    this.bounds.radius *= 1.25;
    /** @private */
    this.root = root;
    /** @private */
    this.lampShadows = lampShadows;
    /** In the root's space. @private */
    this.toSun = new THREE.Vector3(0, 1, 0);
    /** @private @type {Record<string, THREE.IUniform>} */
    this.uniforms = {
      ...uniforms,
      bakedToSun: { value: new THREE.Vector3() },
      bakedShadowColor: { value: [0, 0, 0] },
      bakedFade: { value: new THREE.Vector3() },
      bakedFromWorld: { value: new THREE.Matrix4() },
    };
    /** @private @type {WeakSet<THREE.Material>} */
    this.patched = new WeakSet();
  }

  /**
   * Gives the picture Gnomon's sky, exposure and tone curve, and switches shadow maps on. Call it before the first frame.
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Scene} scene
   */
  setUp(renderer, scene) {
    const { exposure, toneCurve = "filmic" } = this.picture;
    scene.background = this.background;
    renderer.shadowMap.enabled = true;
    renderer.toneMappingExposure = 2 ** exposure;
    renderer.toneMapping = { agx: THREE.AgXToneMapping, neutral: THREE.NeutralToneMapping }[toneCurve] ?? THREE.CustomToneMapping;
    if (toneCurve !== "filmic" && toneCurve !== "none") return;
    THREE.ShaderChunk.tonemapping_pars_fragment = THREE.ShaderChunk.tonemapping_pars_fragment.replace(/vec3 CustomToneMapping[^}]*}/,
      `vec3 CustomToneMapping(vec3 color) { vec3 x = min(toneMappingExposure * color, 1e4); ${toneCurves[toneCurve]} }`);
  }

  /**
   * Call it before each frame. It fits the sun's shadow map to the view, and follows the scene's root if that moves.
   * @param {THREE.Camera} camera
   */
  update(camera) {
    this.root.updateWorldMatrix(true, false);
    this.uniforms.bakedFromWorld.value.copy(this.root.matrixWorld).invert();
    this.uniforms.bakedToSun.value.copy(this.toSun).transformDirection(this.root.matrixWorld);
    const shortestFade = 1e-4;  // smoothstep needs two different edges.
    const start = this.maxDistance * (1 - Math.max(this.fade, shortestFade));
    this.uniforms.bakedFade.value.set(start, this.maxDistance, maskModes.indexOf(this.mode));
    this.lampShadows?.follow(this.uniforms.bakedFromWorld.value);
    if (this.sun) this.fitShadow(this.sun, camera);
  }

  /**
   * Makes an object of your own cast and receive shadows, and take its ambient light from the probes.
   * @param {THREE.Object3D} object
   */
  lightDynamic(object) {
    object.traverse((part) => {
      if (!(part instanceof THREE.Mesh)) return;
      part.castShadow = part.receiveShadow = true;
      for (const material of [part.material].flat()) this.patch(material);
    });
  }

  /** Frees the bake's textures. */
  dispose() {
    for (const { value } of Object.values(this.uniforms)) if (value instanceof THREE.Texture) value.dispose();
    this.background.dispose();
    this.lampShadows?.target.dispose();
  }

  /**
   * The map covers a sphere round the view, or `bounds` if that is smaller. It moves in whole texels, so that shadows do
   * not shimmer when the camera moves.
   * @private
   * @param {THREE.DirectionalLight} sun
   * @param {THREE.Camera} camera
   */
  fitShadow(sun, camera) {
    camera.updateWorldMatrix(true, false);
    sun.updateWorldMatrix(true, true);
    sun.shadow.updateMatrices(sun);
    const depth = this.maxDistance;
    const { 0: xScale, 5: yScale, 15: isOrthographic } = camera.projectionMatrix.elements;
    const corner = Math.hypot(1 / xScale, 1 / yScale) * (isOrthographic ? 1 : depth);
    const ahead = isOrthographic ? depth / 2 : Math.min((corner * corner + depth * depth) / (2 * depth), depth);
    const middle = camera.getWorldDirection(new THREE.Vector3()).multiplyScalar(ahead).add(camera.getWorldPosition(new THREE.Vector3()));
    const [seen, whole] = [new THREE.Sphere(middle, Math.hypot(corner, depth - ahead)),
      this.bounds.clone().applyMatrix4(this.root.matrixWorld)];
    const view = sun.shadow.camera;
    const { center: centre, radius } = (whole.radius < seen.radius ? whole : seen).applyMatrix4(view.matrixWorldInverse);
    const texel = 2 * radius / sun.shadow.mapSize.x;
    const [x, y] = [centre.x, centre.y].map((value) => texel * Math.round(value / texel));
    const casterRadii = 8;  // How far towards the sun casters are drawn.
    Object.assign(view, { left: x - radius, right: x + radius, bottom: y - radius, top: y + radius });
    Object.assign(view, { near: -centre.z - casterRadii * radius, far: radius - centre.z }).updateProjectionMatrix();
    sun.shadow.normalBias = 2 * texel;  // As far as the filter reaches.
    sun.shadow.bias = -texel / (view.far - view.near);
  }

  /**
   * @private
   * @param {THREE.Material} material
   */
  patch(material) {
    const sides = sidesOf(material);
    material.shadowSide = THREE.DoubleSide;  // As in the mask.
    const isLit = material instanceof THREE.MeshStandardMaterial || material instanceof THREE.MeshLambertMaterial;
    if (!isLit || this.patched.has(material) || !(sides || this.uniforms.bakedProbes)) return;
    this.patched.add(material);
    const { lampShadows } = this;
    if (lampShadows) material.onBeforeRender = (renderer) => lampShadows.draw(renderer);
    material.customProgramCacheKey = () => `gnomon ${sides ? "lightmap" : "probes"}${lampShadows ? " lamps" : ""}`;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.fragmentShader = insertBefore(shader.fragmentShader, "void main", sides ? lightmapFunctions : probeFunctions);
      shader.fragmentShader = insertBefore(shader.fragmentShader, "#include <lights_fragment_end>", indirectCode);
      shader.vertexShader = insertBefore(shader.vertexShader, "void main", "uniform vec3 bakedToSun;");
      shader.vertexShader = insertBefore(shader.vertexShader, "#include <shadowmap_vertex>", shadowBiasCode);
      let lights = THREE.ShaderChunk.lights_fragment_begin;
      if (lampShadows) {
        const functions = (sides ? lampMaskFunctions : "") + lampFunctions(Boolean(sides));
        shader.fragmentShader = insertBefore(shader.fragmentShader, "void main", functions);
        lights = insertBefore(lights, "#if", lampCode("pointLight", "1.0"), "getPointLightInfo");
        lights = insertBefore(lights, "#if", lampCode("spotLight", spotCone), "getSpotLightInfo");
      }
      if (sides) {
        shader.uniforms.bakedPages = { value: [sides.front.page, (sides.back ?? sides.front).page] };
        shader.vertexShader = insertBefore(shader.vertexShader, "void main", vertexDeclarations);
        shader.vertexShader = insertBefore(shader.vertexShader, "#include <begin_vertex>", vertexCode);
        lights = insertBefore(lights, "RE_Direct(",
          "directLight.color = bakedSunlight(directLight.direction, directionalLight.color, directLight.color, vViewPosition.z);",
          "getDirectionalLightInfo");
      }
      shader.fragmentShader = shader.fragmentShader.replace("#include <lights_fragment_begin>", lights);
    };
    material.needsUpdate = true;
  }

  /**
   * @internal
   * @param {THREE.Object3D} part An object that three.js made for a glTF node.
   * @param {Json} own The node's part of the extension.
   * @param {{isSun: boolean, isCamera: boolean}} role
   */
  adopt(part, own, { isSun, isCamera }) {
    if (part instanceof THREE.Mesh) {
      const sides = sidesOf(part.material);
      const whole = { scale: 1, offset: [0, 0], page: sides?.front.page };
      if (sides) part.geometry = placedGeometry(part.geometry, sides, own.placements ?? [whole]);
      this.patch(part.material);
      setShadow(part, own.castShadows ?? true);
      if (sides && part.castShadow) this.lampShadows?.addCaster(part);
    } else if (part instanceof THREE.Light && own.light) {
      part.intensity = own.light.bake === "all" ? 0 : own.light.intensity;
      // The lightmap and the probes hold such a light. Hiding it would hide its children too.
      if (own.light.bake === "all") part.layers.disableAll();
      part.castShadow = isSun && own.light.castShadows;
      const isLamp = part instanceof THREE.PointLight || part instanceof THREE.SpotLight;
      if (isLamp) Object.assign(part.shadow, { normalBias: 0.03, bias: -1e-4 }).camera.near = Math.max(own.light.size, 0.05);
      if (part instanceof THREE.SpotLight && own.light.cone) {
        const [inner, outer] = own.light.cone;
        Object.assign(part, { angle: outer, penumbra: 1 - inner / outer }).shadow.focus = 1.4 / outer;
      }
      if (isLamp && "maskId" in own.light) this.lampShadows?.addLamp(part, own.light);
      if (isSun && part instanceof THREE.DirectionalLight) {
        this.sun = part;
        this.uniforms.bakedShadowColor.value = own.light.shadowColor ?? [0, 0, 0];
        part.shadow.mapSize.set(4096, 4096);
        this.toSun.copy(part.getWorldDirection(new THREE.Vector3()));
      }
    } else if (isCamera && (part instanceof THREE.PerspectiveCamera || part instanceof THREE.OrthographicCamera)) {
      this.camera = part;
    }
  }
}

/**
 * Gives a loaded scene.glb its baked light. Call it once, before the scene is moved.
 * @param {GLTF} gltf
 */
export async function applyBake(gltf) {
  const { json } = gltf.parser;
  const baked = json.extensions?.[extensionName];
  if (baked?.format !== 1) throw new Error(`This file has no ${extensionName} of format 1: is it an export's scene.glb?`);
  const { irradiance, shadowmask, direction, shadowmask_tint: tint, fine_shadowmask: fine = shadowmask } = baked.layers;
  const tints = await loadChannels(gltf, baked, [{ layer: tint, channels: [0, 1, 2], fill: 255 }]);
  const lampCount = json.nodes.reduce((/** @type {number} */ count, /** @type {Json} */ node) =>
    Math.max(count, 1 + (node.extensions?.[extensionName]?.light?.maskId ?? -1)), 0);
  const lampShadows = lampCount && baked.layers.lamp_masks ? new LampShadows(lampCount) : undefined;
  const bake = new Bake(gltf.scene, baked, {
    bakedIrradiance: { value: await loadLayer(gltf, baked, irradiance) },
    bakedMask: { value: await loadChannels(gltf, baked,
      [{ layer: direction, channels: [0, 1, 2], fill: 128 }, { layer: shadowmask, channels: [3], fill: 255 }]) },
    bakedFineMask: { value: await loadLayer(gltf, baked, fine) },
    bakedTint: { value: Object.assign(tints, { colorSpace: THREE.SRGBColorSpace }) },
    ...baked.probes && await probeUniforms(gltf, baked.probes),
    ...lampShadows && {
      bakedLampMasks: { value: await loadLampMasks(gltf, baked) },
      bakedLampDepths: { value: lampShadows.target.texture },
      bakedPageCount: { value: baked.pages },
    },
  }, await loadSky(gltf, baked), lampShadows);

  /** @type {THREE.Object3D[]} */
  const nodes = await gltf.parser.getDependencies("node");
  const isNode = new Set(nodes);
  nodes.forEach((node, index) => {
    const role = { isSun: index === baked.sun?.node, isCamera: index === baked.camera };
    // A node with several primitives, or with a mesh and a light, becomes a group of parts.
    const visit = (/** @type {THREE.Object3D} */ part) => {
      bake.adopt(part, json.nodes[index].extensions?.[extensionName] ?? {}, role);
      part.children.filter((child) => !isNode.has(child)).forEach(visit);
    };
    visit(node);
  });
  if (bake.camera) bake.update(bake.camera);
  return bake;
}
