import test from "node:test";
import { expectWithin, exportPicture, finishedPicture } from "../web/support/pictures.js";
import { Folder, set } from "../web/support/program.js";
import { exportRoom } from "../web/support/room.js";
import { writeScenes } from "../web/support/yard.js";
import { godotPictures } from "./programs.js";

const folder = new Folder();
writeScenes(folder);
exportRoom(folder);

for (const renderer of ["forward_plus", "gl_compatibility"]) {
  test(`Godot ${renderer} shows the finished picture of an interior, imported by its editor`, (context) => {
    expectWithin(context, `Godot ${renderer} room`, 8, godotPictures(folder, "room", { renderer })[2],
      finishedPicture(folder, "room.toml"));
  });
}

test("Godot gl_compatibility shows sunlight out of doors", (context) => {
  folder.gnomon("bake", "yard.toml", "-o", "sunlit", "--glb");
  expectWithin(context, "Godot gl_compatibility yard", 8, godotPictures(folder, "sunlit", { renderer: "gl_compatibility" })[2],
    finishedPicture(folder, "yard.toml"));
});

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
