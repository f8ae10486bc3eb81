import test from "node:test";
import { expectWithin, exportPicture } from "../web/support/pictures.js";
import { Folder, set } from "../web/support/program.js";
import { writeScenes } from "../web/support/yard.js";
import { godotPictures } from "./programs.js";

const folder = new Folder();
writeScenes(folder);

for (const [name, options] of [
  ["yard", { renderer: "forward_plus", imported: true }],
  ["town", { renderer: "forward_plus", imported: false }],
  ["town", { renderer: "gl_compatibility", imported: true }],
]) {
  const label = `Godot ${options.renderer} ${name}`;
  test(`${label}, ${options.imported ? "imported" : "loaded while running"}`, (context) => {
    folder.gnomon("bake", `${name}.toml`, "-o", name, ...set("light.Lamp.bake=all"));
    const [baked, lit] = godotPictures(folder, name, options);
    expectWithin(context, `${label} baked`, 3, baked, exportPicture(folder, name, { live: false }));
    if (options.renderer === "gl_compatibility") return;  // It adds a light with shadows after encoding sRGB.
    expectWithin(context, `${label} lit`, 10, lit, exportPicture(folder, name, { live: true }));
  });
}
