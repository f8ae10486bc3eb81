import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { withPage, withServer } from "./support/browser.js";
import { expectWithin, exportPicture, finishedPicture, height, percentApart, width } from "./support/pictures.js";
import { pictureOf, shown, toneMapped } from "./support/preview.js";
import { Folder, set } from "./support/program.js";
import { exportRoom } from "./support/room.js";
import { writeScenes } from "./support/yard.js";

const folder = new Folder();
writeScenes(folder);
folder.gnomon("bake", "town.toml", "-o", "town", ...set("model.0.animation=none", "model.5.dynamic=false"));
const viewport = { width, height };
const pageAddress = (name) => pathToFileURL(folder.path("town", name)).href;

test("the page shows the bake when it is opened from the disk", (context) => withPage(async (page) => {
  await page.goto(pageAddress("preview.html"));
  await shown(page);
  const reference = exportPicture(folder, "town", { live: true }, ...set("shadowmask.mode=static"));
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

exportRoom(folder);
const open = async (page, exported) => {
  await page.goto(pathToFileURL(folder.path(exported, "preview.html")).href);
  await shown(page);
};

test("--glb writes the scene and its page alone, and again over them", () => {
  folder.gnomon("bake", "room.toml", "-o", "room", "--glb");
  assert.deepEqual(fs.readdirSync(folder.path("room")).sort(), ["preview.html", "scene.glb"]);
});

test("the page shows an interior's glass, glow, sky and lamps under each tone curve", (context) => withPage(async (page) => {
  for (const curve of ["filmic", "agx", "neutral", "none"]) {
    const changes = set(`render.tone_curve=${curve}`, "light.sun.shadow_color=[0, 0.05, 0.2]", "shadowmask.mode=static");
    folder.gnomon("bake", "room.toml", "-o", curve, "--glb", ...changes);
    await open(page, curve);
    expectWithin(context, `preview ${curve}`, 3, await pictureOf(page), finishedPicture(folder, "room.toml", ...changes));
  }
  await page.selectOption("[name=view]", "Shadowmask");
  assert.deepEqual(await page.locator("[name=light] option").allTextContents(), ["sun", "nook", "flood"]);
  const sunMask = await pictureOf(page);
  await page.selectOption("[name=light]", "nook");
  assert.ok(percentApart(await pictureOf(page), sunMask) > 10);
}, { viewport }));

test("the page names what it cannot show", () => withPage(async (page) => {
  folder.gnomon("bake", "yard.toml", "-o", "maskless", "--glb", ...set("bake.shadowmask=false"));
  await open(page, "maskless");
  const said = await page.locator("details").innerText();
  assert.match(said, /no baked mask, so they cast no shadows here: Lamp, Sun.\s+Moving things are left out: Drone/);
  assert.ok(await page.locator("[name=view] option").last().evaluate(({ disabled }) => disabled));
}, { viewport }));

test("cameras, keys, fingers and the wheel move the view, within bounds", () => withPage(async (page) => {
  await open(page, "room");
  await page.addStyleTag({ content: "form { opacity: 0; pointer-events: none }" });
  assert.equal(await page.locator("output").textContent(), "0.5 stops");
  const first = await pictureOf(page);
  const change = async (act) => {
    await page.keyboard.press("Home");
    await act();
    return percentApart(await pictureOf(page), first);
  };
  assert.ok(await change(() => page.keyboard.press("ArrowLeft")) > 2);
  assert.equal(await change(() => {}), 0);
  await page.mouse.move(width / 2, height / 2);
  const notch = await change(() => page.mouse.wheel(0, -100));
  const trackpad = await change(async () => { for (let step = 0; step < 20; ++step) await page.mouse.wheel(0, -5); });
  assert.ok(notch > 2 && Math.abs(trackpad - notch) < 0.1, `${trackpad} for ${notch}`);
  const touch = await page.context().newCDPSession(page);
  const pinch = await change(async () => {
    for (const [type, gap] of [["touchStart", 40], ["touchMove", 46], ["touchEnd", 46]]) {
      await touch.send("Input.dispatchTouchEvent",
        { type, touchPoints: [-1, 1].map((side, id) => ({ x: width / 2 + side * gap, y: height / 2, id })) });
    }
  });
  assert.ok(Math.abs(pinch - notch) < 0.2 * notch, `${pinch} for ${notch}`);
  for (const key of ["ArrowUp", "ArrowDown"]) {
    const press = async () => { for (let step = 0; step < 25; ++step) await page.keyboard.press(key); };
    const atLimit = await change(press);
    await press();
    assert.ok(Math.abs(percentApart(await pictureOf(page), first) - atLimit) < 0.5, key);
  }
  await page.selectOption("[name=camera]", "window");
  assert.ok(percentApart(await pictureOf(page), first) > 10);
}, { viewport, hasTouch: true }));

test("a lost context is told, and the picture returns with it", () => withPage(async (page) => {
  await open(page, "room");
  const first = await pictureOf(page);
  await page.locator("canvas").evaluate((canvas) => {
    window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    window.loser.loseContext();
  });
  await page.getByText("has taken the GPU").waitFor();
  await page.evaluate(() => window.loser.restoreContext());
  await shown(page);
  assert.deepEqual(await pictureOf(page), first);
}, { viewport }));

test("a scene that is too large for the page is fetched, or asked for", async () => {
  const page = folder.read("town/preview.html").toString();
  folder.write("town/large.html", page.replace(/data-scene="data:[^"]*"/, 'data-scene="scene.glb"'));
  await withServer({ town: folder.path("town") }, (address) => withPage(async (served) => {
    await served.goto(`${address}/town/large.html`);
    await shown(served);
    folder.write("town/lone/large.html", folder.read("town/large.html"));
    await served.goto(`${address}/town/lone/large.html`);
    await served.getByText("The server has no scene.glb").waitFor();
    folder.write("town/lone/scene.glb", folder.read("town/scene.glb").subarray(0, -100));
    await served.reload();
    await served.getByText("scene.glb is cut off").waitFor();
  }, { viewport, allowed: /404/ }));
  await withPage(async (opened) => {
    await opened.goto(pageAddress("large.html"));
    await opened.getByText("Choose the scene.glb").waitFor();
    await opened.setInputFiles("[name=file]", folder.path("yard.glb"));
    await opened.getByText("holds no bake").waitFor();
    await opened.setInputFiles("[name=file]", path.join(folder.path("town"), "scene.glb"));
    await shown(opened);
  }, { viewport, allowed: /scene\.glb|ERR_FAILED/ });
});
