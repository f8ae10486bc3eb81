import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { withPage, withServer } from "./support/browser.js";
import { expectWithin, exportPicture, height, percentApart, width } from "./support/pictures.js";
import { pictureOf, shown, toneMapped } from "./support/preview.js";
import { Folder, set } from "./support/program.js";
import { writeScenes } from "./support/yard.js";

const folder = new Folder();
writeScenes(folder);
folder.gnomon("bake", "town.toml", "-o", "town", ...set("model.0.animation=none", "model.5.dynamic=false"));
const viewport = { width, height };
const pageAddress = (name) => pathToFileURL(folder.path("town", name)).href;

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
