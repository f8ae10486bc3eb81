// One program draws the surfaces and the sky.
import { lightFunctions } from "./lights.js";

/** What a draw writes. Light passes through glass in a draw of its own, which multiplies the picture. */
export const Part = { surface: 0, transmitted: 1, sky: 2 };

const vertexShader = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 baseUv;
layout(location = 4) in vec2 glowUv;
layout(location = 5) in vec2 front;
layout(location = 6) in vec2 back;
uniform mat4 clipFromView, viewFromMesh;
uniform vec3 placement;  // The scale, and the offset.
uniform mat3x2 baseTransform, glowTransform;
uniform highp int part;
out vec3 viewPosition, viewNormal;
out vec4 tint, textureUvs;
centroid out vec4 atlasUvs;
void main() {
  viewPosition = (viewFromMesh * vec4(position, 1.0)).xyz;
  viewNormal = transpose(inverse(mat3(viewFromMesh))) * normal;
  tint = color;
  textureUvs = vec4(baseTransform * vec3(baseUv, 1.0), glowTransform * vec3(glowUv, 1.0));
  atlasUvs = vec4(front, back) * placement.x + placement.yzyz;
  gl_Position = clipFromView * vec4(viewPosition, 1.0);
  if (part != ${Part.sky}) return;
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
  vec2 slopes = gl_Position.xy / vec2(clipFromView[0].x, clipFromView[1].y) * (1.0 - clipFromView[3].w);
  viewPosition = vec3(slopes, -1.0) * mat3(viewFromMesh);  // In the world's axes.
}`;

const fragmentShader = (/** @type {string} */ toneCurve) => `#version 300 es
precision highp float;
#define TONE_CURVE_${toneCurve.toUpperCase()}
${document.getElementById("tone-curves")?.textContent}
uniform sampler2D baseTexture, glowTexture, sky;
uniform highp sampler2DArray lightmap;
uniform vec4 baseColor;
uniform vec3 emission;
uniform vec2 pages;
uniform float cutoff, exposure, isBlended, isUnlit, transmission;
uniform highp int part, view, shownLight;
in vec3 viewPosition, viewNormal;
in vec4 tint, textureUvs;
centroid in vec4 atlasUvs;
out vec4 result;
${lightFunctions}

vec3 encoded(vec3 x) {
  return mix(12.92 * x, 1.055 * pow(max(x, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}

vec3 displayed(vec3 radiance) {
  return encoded(tone_curve(min(radiance * exposure, 1e4)));
}

void main() {
  const float pi = 3.14159265;
  if (part == ${Part.sky}) {
    vec3 ray = normalize(viewPosition);
    result = vec4(displayed(textureLod(sky, vec2(0.5 + atan(ray.x, -ray.z) / (2.0 * pi), acos(ray.y) / pi), 0.0).rgb), 1.0);
    return;
  }
  vec4 base = baseColor * tint * texture(baseTexture, textureUvs.xy);
  vec3 glow = emission * texture(glowTexture, textureUvs.zw).rgb;
  vec3 flatNormal = cross(dFdx(viewPosition), dFdy(viewPosition));
  vec3 normal = normalize(viewNormal == vec3(0.0) ? flatNormal : gl_FrontFacing ? viewNormal : -viewNormal);
  vec3 place = gl_FrontFacing ? vec3(atlasUvs.xy, pages.x) : vec3(atlasUvs.zw, pages.y);
  vec3 light = texture(lightmap, place).rgb;
  if (base.a < (view == 0 ? cutoff : max(cutoff, 0.5 * isBlended))) discard;
  float alpha = mix(1.0, base.a, isBlended);
  if (part == ${Part.transmitted}) {
    result = vec4(1.0 - alpha + alpha * encoded(transmission * base.rgb), 1.0);
  } else if (view == 2) {
    // The two sides of a sheet share a mask, so that a light may move. The side that faces away is dark all the same.
    result = vec4(encoded(lightMask(shownLight, place) * step(0.0, dot(normal, toLight(shownLight, viewPosition)))), 1.0);
  } else if (view == 1) {
    result = vec4(displayed(light), 1.0);
  } else {
    light = mix(light + directLight(viewPosition, normal, place) / pi, vec3(1.0), isUnlit);
    result = vec4(displayed(glow + (1.0 - transmission) * base.rgb * light), alpha);
  }
}`;

/**
 * Makes the program current, and returns its uniforms by name.
 * @param {WebGL2RenderingContext} gl
 * @param {string} toneCurve
 */
export function useProgram(gl, toneCurve) {
  const program = gl.createProgram();
  for (const [type, source] of new Map([[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader(toneCurve)]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`The shaders do not compile: ${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  return Object.fromEntries(Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
    const { name } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
    return [name, gl.getUniformLocation(program, name)];
  }));
}
