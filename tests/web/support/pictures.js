// A picture is RGBA floats of linear light, with the bottom row first.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { set } from "./program.js";

export const [width, height] = [320, 180];

export function readExr(bytes) {
  return new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer).data;
}

export function gnomonPicture(folder, scene, ...options) {
  folder.gnomon("render", scene, "--size", `${width}x${height}`, ...set("render.samples=1"), ...options, "-o", "picture.exr");
  return readExr(folder.read("picture.exr"));
}

/** Gnomon's picture of an export, on black. It reads the export's other files, and never scene.glb. */
export function exportPicture(folder, exported, { live }, ...options) {
  const lights = folder.read(`${exported}/scene.toml`).toString().match(/^\[\[light\]\]/gm);
  const off = live ? [] : lights.map((_, index) => `light.${index}.intensity=0`);
  return gnomonPicture(folder, `${exported}/scene.toml`, ...set("sky.intensity=0", ...off), ...options);
}

/** The sum of the pixels' absolute differences, as a percentage of the reference's sum. */
export function percentApart(picture, reference) {
  assert.equal(picture.length, reference.length);
  let [apart, total] = [0, 0];
  reference.forEach((value, index) => {
    if (index % 4 === 3) return;
    apart += Math.abs(picture[index] - value);
    total += value;
  });
  return 100 * apart / total;
}

/** Also prints the figure. With GNOMON_PICTURES set to a folder, both pictures are left there, one above the other. */
export function expectWithin(context, name, percent, picture, reference) {
  const apart = percentApart(picture, reference);
  context.diagnostic(`${name}: ${apart.toFixed(2)}% from Gnomon's picture`);
  if (process.env.GNOMON_PICTURES) {
    const both = Float32Array.from([...reference, ...picture].filter((_, index) => index % 4 !== 3));
    fs.writeFileSync(path.join(process.env.GNOMON_PICTURES, `${name}.pfm`),
      Buffer.concat([Buffer.from(`PF\n${width} ${2 * height}\n-1\n`), Buffer.from(both.buffer)]));
  }
  assert.ok(apart <= percent, `${name} is ${apart}% from Gnomon's picture`);
}
