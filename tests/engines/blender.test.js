import test from "node:test";
import { expectWithin, exportPicture, finishedPicture } from "../web/support/pictures.js";
import { Folder, set } from "../web/support/program.js";
import { exportRoom } from "../web/support/room.js";
import { writeScenes } from "../web/support/yard.js";
import { blenderPictures } from "./programs.js";

const folder = new Folder();
writeScenes(folder);
exportRoom(folder);

test("Blender shows the finished picture of an interior", (context) => {
  expectWithin(context, "Blender room", 8, blenderPictures(folder, "room")[2], finishedPicture(folder, "room.toml"));
});

for (const name of ["yard", "town"]) {
  test(`Blender shows the ${name} as Gnomon does`, (context) => {
    folder.gnomon("bake", `${name}.toml`, "-o", name, ...set("light.Lamp.bake=all"));
    const [baked, lit] = blenderPictures(folder, name);
    expectWithin(context, `Blender ${name} baked`, 3, baked, exportPicture(folder, name, { live: false }));
    // Before Blender 4, a rough Principled surface is brighter than a Lambertian one.
    expectWithin(context, `Blender ${name} lit`, 10, lit, exportPicture(folder, name, { live: true }, ...set("shadow.max_distance=50")));
  });
}
