import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { withPage, withServer } from "./support/browser.js";
import { expectWithin, exportPicture, height, percentApart, width } from "./support/pictures.js";
import { Folder, set } from "./support/program.js";
import { writeScenes } from "./support/yard.js";

const folder = new Folder();
writeScenes(folder);
folder.gnomon("bake", "town.toml", "-o", "town", ...set("model.0.animation=none", "model.5.dynamic=false"));
const viewport = { width, height };
const pageAddress = (name) => pathToFileURL(folder.path("town", name)).href;
const shown = (page) => page.getByText("Drag to orbit").waitFor();

async function pictureOf(page) {
  const bytes = await page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const gl = document.querySelector("canvas").getContext("webgl2");
    const pixels = new Uint8Array(4 * gl.canvas.width * gl.canvas.height);
    gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.join();
  });
  return bytes.split(",").map((byte) => byte / 255);
}

function toneMapped(light) {
  const x = light * (light + 0.14) / (light * (light + 0.36) + 0.09);
  return x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055;
}

test("the page shows the bake when it is opened from the disk", (context) => withPage(async (page) => {
  await page.goto(pageAddress("preview.html"));
  await shown(page);
  const reference = exportPicture(folder, "town", { live: true }, ...set("shadowmask.mode=static", "light.torch.intensity=0"));
  const isSky = (index) => reference[index - index % 4] === 0;
  const shaded = await pictureOf(page);
  expectWithin(context, "preview", 3, shaded.map((value, index) => isSky(index) ? 0 : value), reference.map(toneMapped));

  await page.selectOption("[name=view]", "Shadowmask");
  const mask = await pictureOf(page);
  assert.ok(mask.some((value) => value === 0) && percentApart(mask, shaded) > 10);
  await page.mouse.move(width / 2, height - 5);
  await page.mouse.down();
  await page.mouse.move(width / 2 + 40, height - 5);
  assert.ok(percentApart(await pictureOf(page), mask) > 5);
}, { viewport }));

test("a scene that is too large for the page is fetched, or asked for", async () => {
  const page = folder.read("town/preview.html").toString();
  folder.write("town/large.html", page.replace(/data-scene="data:[^"]*"/, 'data-scene="scene.glb"'));
  await withServer({ town: folder.path("town") }, (address) => withPage(async (served) => {
    await served.goto(`${address}/town/large.html`);
    await shown(served);
  }, { viewport }));
  await withPage(async (opened) => {
    await opened.goto(pageAddress("large.html"));
    await opened.getByText("Choose the scene.glb").waitFor();
    await opened.setInputFiles("[name=file]", folder.path("yard.glb"));
    await opened.getByText("holds no bake").waitFor();
    await opened.setInputFiles("[name=file]", path.join(folder.path("town"), "scene.glb"));
    await shown(opened);
  }, { viewport, allowed: /scene\.glb|ERR_FAILED/ });
});
