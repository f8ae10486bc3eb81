import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { withPage, withServer } from "./support/browser.js";
import { Folder, root } from "./support/program.js";
import { writeScenes } from "./support/yard.js";

test("the manual's script gets a picture out of three.js that `score` can judge", async (context) => {
  const folder = new Folder();
  writeScenes(folder);
  const [, script] = fs.readFileSync(path.join(root, "docs/score.md"), "utf8").match(/```js\r?\n(.*?)```/s);
  folder.write("page.html", `<!DOCTYPE html>
    <script type="importmap">{"imports": {"three": "/three/build/three.module.js"}}</script>
    <script type="module">
    import * as THREE from "three";
    import { GLTFLoader } from "/three/examples/jsm/loaders/GLTFLoader.js";
    const { scene: level, cameras: [camera] } = await new GLTFLoader().loadAsync("yard.glb");
    const scene = new THREE.Scene().add(level);
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(320, 180);
    renderer.shadowMap.enabled = true;
    Object.assign(camera, { aspect: 320 / 180 }).updateProjectionMatrix();
    scene.traverse((object) => object.castShadow = object.receiveShadow = object.isMesh || object.isDirectionalLight);
    const { shadow } = scene.getObjectByProperty("isDirectionalLight", true);
    Object.assign(shadow.camera, { left: -9, right: 9, bottom: -9, top: 9, near: -20, far: 20 });
    Object.assign(shadow, { normalBias: 0.03, mapSize: new THREE.Vector2(1024, 1024) });
    ${script}</script>`);
  await withServer({ three: path.join(root, "node_modules/three"), work: folder.root }, (address) => withPage(async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.goto(`${address}/work/page.html`)]);
    await download.saveAs(folder.path("mine.png"));
  }));
  const { error, leak, acne, warnings } = folder.gnomon("score", "yard.glb", "mine.png");
  context.diagnostic(`three.js: error ${error}%, leak ${leak}%, acne ${acne}%`);
  assert.ok(error < 2 && leak < 2 && acne < 2);
  assert.deepEqual(warnings, []);
});
