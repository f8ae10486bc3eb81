// Draws an export in Godot and in Blender, each with its add-on installed as the manual says. The variables GODOT and
// BLENDER hold the commands that start them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { height, readExr, readPng, width } from "../web/support/pictures.js";
import { root } from "../web/support/program.js";

const here = path.join(root, "tests/engines");

function runPeer(folder, command, words, environment) {
  const { stdout, stderr } = folder.run("sh", ["-c", `exec ${command} "$@"`, "sh", ...words], environment);
  assert.doesNotMatch(stdout + stderr, /SCRIPT ERROR|Traceback/);
}

export function runBlender(folder, script, ...words) {
  fs.cpSync(path.join(root, "engines/blender"), folder.path("blender/addons"), { recursive: true });
  runPeer(folder, process.env.BLENDER ?? "blender",
    ["--background", "--factory-startup", "--python-exit-code", "1", "--python", path.join(here, script), "--", ...words],
    { BLENDER_USER_SCRIPTS: folder.path("blender") });
}

/** Returns the picture of the baked light, that with the live lights too, and the finished one. */
export function blenderPictures(folder, exported) {
  runBlender(folder, "draw_in_blender.py", folder.path(exported, "scene.glb"), folder.root, `${width}`, `${height}`);
  return [...["baked", "lit"].map((name) => readExr(folder.read(`${name}.exr`))), readPng(folder.read("finished.png"))];
}

/** The same. With `imported`, the editor imports the file; otherwise the running game loads it. */
export function godotPictures(folder, exported, { renderer = "forward_plus", imported = true } = {}) {
  const godot = process.env.GODOT ?? "godot";
  const project = folder.path("godot");
  fs.rmSync(project, { recursive: true, force: true });
  fs.cpSync(path.join(root, "engines/godot"), project, { recursive: true });
  fs.copyFileSync(folder.path(exported, "scene.glb"), path.join(project, "scene.glb"));
  fs.copyFileSync(path.join(here, "draw_in_godot.gd"), path.join(project, "draw.gd"));
  // Godot 4.6 has been seen to hang on Forward+ with only two worker threads.
  folder.write("godot/project.godot", `config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/gnomon/plugin.cfg")
[threading]
worker_pool/max_threads=8
`);
  const kept = path.join(root, "build/tests/godot");  // Its shaders take a minute to compile.
  const home = { XDG_CONFIG_HOME: folder.path("godot-settings"), XDG_DATA_HOME: kept, XDG_CACHE_HOME: kept };
  if (imported) runPeer(folder, godot, ["--headless", "--path", project, "--import"], home);
  // After an error in a script, Godot would run on for ever.
  runPeer(folder, `xvfb-run --auto-servernum timeout 500 ${godot}`, ["--audio-driver", "Dummy", "--resolution", "64x64",
    "--quit-after", "100",
    "--rendering-method", renderer, "--path", project, "--script", "draw.gd", "--", `${width}`, `${height}`, `${imported}`], home);
  return [...["baked", "lit"].map((name) => new Float32Array(new Uint8Array(folder.read(`godot/${name}.floats`)).buffer)),
    readPng(folder.read("godot/finished.png"))];
}
