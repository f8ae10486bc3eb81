// The manual's whole path: model in Blender, bake, and load in three.js and in Godot.
import assert from "node:assert/strict";
import test from "node:test";
import { Glb } from "../web/support/gltf.js";
import { expectWithin, exportPicture } from "../web/support/pictures.js";
import { Folder } from "../web/support/program.js";
import { withThree } from "../web/support/three.js";
import { godotPictures, runBlender } from "./programs.js";

test("a scene goes from Blender through Gnomon into three.js and Godot", async (context) => {
  const folder = new Folder();
  runBlender(folder, "model_in_blender.py", folder.path("town.glb"));
  assert.deepEqual(folder.gnomon("bake", "town.glb", "-o", "baked").not_kept, {});
  const glb = new Glb(folder.read("baked/scene.glb"));
  await glb.expectValid();
  assert.equal(glb.node("Cube").extras.weight, 12);
  assert.equal(glb.node("Suzanne.002").mesh, glb.node("Suzanne").mesh);

  const [baked, lit] = [false, true].map((live) => exportPicture(folder, "baked", { live }));
  await withThree(folder, async (draw) => {
    expectWithin(context, "from Blender three.js baked", 3, await draw("baked", { live: false }), baked);
    expectWithin(context, "from Blender three.js lit", 10, await draw("baked", { live: true }), lit);
  });
  const pictures = godotPictures(folder, "baked");
  expectWithin(context, "from Blender Godot baked", 3, pictures[0], baked);
  expectWithin(context, "from Blender Godot lit", 10, pictures[1], lit);
});
