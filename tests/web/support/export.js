// Exports a scene, and opens its scene.glb.
import assert from "node:assert/strict";
import fs from "node:fs";
import { Glb } from "./gltf.js";
import { set } from "./program.js";

export const extensionName = "GNOMON_baked_light";

/** Gives a function that exports with a quick bake, and checks the file with Khronos' validator. */
export const exporter = (folder) => async (scene, ...assignments) => {
  fs.rmSync(folder.path("out"), { recursive: true, force: true });
  const result = folder.gnomon("bake", scene, "-o", "out", ...set("bake.samples=2", "bake.bounces=1", ...assignments));
  const glb = new Glb(folder.read("out/scene.glb"));
  await glb.expectValid();
  assert.deepEqual(glb.json.extensions[extensionName].notKept, result.not_kept);
  return { glb, json: glb.json, ...result };
};

export function near(actual, expected, tolerance = 1e-5) {
  assert.ok(actual.every((value, index) => Math.abs(value - expected[index]) <= tolerance), `${actual} is not ${expected}`);
}
