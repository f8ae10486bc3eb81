// A picture is RGBA floats of linear light, with the bottom row first.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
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

/** An RGB or RGBA PNG of 8 bits, as it is: sRGB from 0 to 1. */
export function readPng(bytes) {
  const [wide, high, step] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), { 2: 3, 6: 4 }[bytes[25]]];
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    if (bytes.toString("latin1", at + 4, at + 8) === "IDAT") parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  }
  const [data, stride] = [zlib.inflateSync(Buffer.concat(parts)), 1 + step * wide];
  const value = (x, y) => x < 1 || y < 0 ? 0 : data[y * stride + x];
  for (let y = 0; y < high; ++y) {
    for (let x = 1; x < stride; ++x) {
      const [left, above, corner] = [value(x - step, y), value(x, y - 1), value(x - step, y - 1)];
      const miss = (guess) => Math.abs(left + above - corner - guess);
      const paeth = [above, corner].reduce((best, guess) => miss(guess) < miss(best) ? guess : best, left);
      data[y * stride + x] += [0, left, above, left + above >> 1, paeth][data[y * stride]];
    }
  }
  return Float32Array.from({ length: 4 * wide * high }, (_, at) =>
    at % 4 === 3 ? 1 : value(1 + step * ((at >> 2) % wide) + at % 4, high - 1 - Math.floor(at / 4 / wide)) / 255);
}

/** Gnomon's picture as a user sees it. */
export function finishedPicture(folder, scene, ...options) {
  folder.gnomon("render", scene, "--size", `${width}x${height}`, ...options, "-o", "picture.png");
  return readPng(folder.read("picture.png"));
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
