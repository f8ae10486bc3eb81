import assert from "node:assert/strict";
import test from "node:test";
import { expectWithin, exportPicture, finishedPicture, percentApart } from "./support/pictures.js";
import { Folder, set } from "./support/program.js";
import { exportRoom } from "./support/room.js";
import { withThree } from "./support/three.js";
import { writeScenes } from "./support/yard.js";

const folder = new Folder();
writeScenes(folder);
for (const name of ["yard", "town"]) folder.gnomon("bake", `${name}.toml`, "-o", name, ...set("light.Lamp.bake=all"));

test("three.js shows the bake as Gnomon does", (context) => withThree(folder, async (draw) => {
  for (const name of ["yard", "town"]) {
    for (const live of [false, true]) {
      const label = `three.js ${name} ${live ? "lit" : "baked"}`;
      expectWithin(context, label, 1, await draw(name, { live }), exportPicture(folder, name, { live }));
    }
  }
}));

exportRoom(folder);
for (const version of ["three", "three-oldest"]) {
  test(`${version} shows the finished picture of an interior`, (context) => withThree(folder, async (draw) => {
    const [reference, options] = [finishedPicture(folder, "room.toml"), { live: true, finished: true }];
    expectWithin(context, `${version} room`, 3, await draw("room", options), reference);
    expectWithin(context, `${version} room with no mask`, 3, await draw("room", { ...options, mode: "off" }), reference);
    expectWithin(context, `${version} room with an environment`, 3, await draw("room", { ...options, environment: true }), reference);
    expectWithin(context, `${version} room with a lamp's map`, 3,
      await draw("room", { ...options, lamp: { name: "nook", casts: true } }), reference);
  }, version));
}

test("the mask takes over from three.js's shadows past the distance", (context) => withThree(folder, async (draw) => {
  // Only real-time shadows hold the drone's, so the two ends differ.
  const [near, far] = [0.5, 30].map((distance) => exportPicture(folder, "yard", { live: true }, ...set(`shadow.max_distance=${distance}`)));
  const masked = await draw("yard", { live: true, maxDistance: 0.5 });
  const mapped = await draw("yard", { live: true, maxDistance: 16 });
  expectWithin(context, "three.js mask alone", 1, masked, near);
  assert.ok(percentApart(mapped, masked) > percentApart(far, near) / 2);
  expectWithin(context, "three.js shadow map alone", 1, mapped, far);
  expectWithin(context, "three.js without shadow maps", 1, await draw("yard", { live: true, shadows: false }), near);
  expectWithin(context, "three.js moved", 1, await draw("yard", { live: true, maxDistance: 0.5, moved: true }), near);
}));
