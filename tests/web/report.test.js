// The pages and the plot that `compare`, `check` and `sweep` write.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { withPage } from "./support/browser.js";
import { readPng } from "./support/pictures.js";
import { Folder, root, set } from "./support/program.js";

const folder = new Folder();
const name = `<img src=x> "it's" & $HOME`;
const scene = [path.join(root, "tests/data/cases/avenue.toml"), "--size", "256x144",
  ...set("bake.samples=1", "bake.bounces=0", "bake.texels_per_metre=2", "bake.denoiser=none", `camera.0.name=${name}`)];
const mine = `<b>"my" & 'own'`;
folder.write(`${mine}.glsl`, fs.readFileSync(path.join(root, "shaders/techniques/vsm.glsl")));
const compared = folder.gnomon("compare", ...scene, "--techniques", `msm,${mine}.glsl,pcf,off`, "--layouts", "pages,cascades",
  "-o", "report");
const addressOf = (file) => pathToFileURL(folder.path(file)).href;
const report = addressOf("report/index.html");
const desktop = { viewport: { width: 1200, height: 900 } };
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** What the controls say, and what is drawn. */
const shown = (page) => page.evaluate(() => ({
  controls: [...document.querySelectorAll("input:checked, select, [type=range]")].map((control) => control.value),
  text: ["#crops", "#maps", "#left-command", "#right-command"].map((id) => document.querySelector(id).textContent),
  pictures: [...document.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
  divider: document.querySelector("#divider").offsetLeft,
}));

const cropOf = async (page, index) => (await page.locator("#crops code").nth(index).textContent()).match(/\d+/g).map(Number);

test("the page names the winners, and tells the rows' shimmer apart", () => withPage(async (page) => {
  await page.goto(report);
  const rows = Object.entries(compared.techniques);
  const least = (cost) => rows.reduce((best, row) => cost(row[1]) < cost(best[1]) ? row : best)[0];
  const winners = [least((row) => row.error), least((row) => row.error * row.frame_ms)];
  assert.deepEqual(await page.locator("#verdict b").allTextContents(), winners);
  assert.deepEqual([compared.best, compared.cheapest], winners);
  const shimmers = await page.locator("tbody td:nth-last-child(3)").allTextContents();
  rows.forEach(([, { shimmer }], index) => assert.ok(Math.abs(shimmers[index] - shimmer) <= Math.max(shimmer / 100, 1e-8)));
  const terms = await page.locator(".terms dt").allTextContents();
  for (const term of ["Error", "Leak", "Acne", "Hand-over", "Shimmer"]) assert.ok(terms.includes(term), term);
  assert.ok((await page.locator("header dl").textContent()).includes(name));
}, desktop));

test("a finding survives a link, Back and a reload", () => withPage(async (page) => {
  await page.goto(report);
  const first = await shown(page);
  await page.locator("nav").getByText("Alone").click();
  await page.locator("nav").getByText("Error").click();
  await page.getByLabel("Left").selectOption("pcf@cascades");
  await page.getByLabel("Divider").press("PageDown");
  await page.locator("#wipe").click({ position: { x: 20, y: 20 } });
  const [found, link] = [await shown(page), page.url()];
  assert.deepEqual(found.controls, ["alone", "error", "pcf@cascades", "", "40"]);
  assert.deepEqual(await cropOf(page, 0), [0, 0, 32, 32]);

  for (const leaveAndReturn of [() => page.goto("about:blank").then(() => page.goBack()), () => page.reload()]) {
    await leaveAndReturn();
    assert.deepEqual(await shown(page), found);
  }
  for (const [address, expected] of [[`${report}#mode=x"]&left=<b>&split=NaN&x1=`, first], [link, found]]) {
    await page.goto("about:blank");
    await page.goto(address);
    assert.deepEqual(await shown(page), expected);
  }
  await page.evaluate(() => new Promise((changed) => Object.assign(window, { onhashchange: () => changed(), location: "#" })));
  assert.deepEqual(await shown(page), first);
}, desktop));

/** The largest difference of a channel, in steps of a byte, between a file and the top of a canvas or another file. */
function apart(file, other) {
  const [wanted, found] = [readPng(folder.read(file)), readPng(other)];
  return Math.round(255 * wanted.reduce((most, value, at) =>
    Math.max(most, Math.abs(value - found[found.length - wanted.length + at])), 0));
}

test("every command of the page makes the picture on show", () => withPage(async (page) => {
  await page.goto(report);
  const choices = await page.locator("[name=left] option").evaluateAll((all) => all.map(({ value }) => value));
  const made = new Map();
  for (const mode of ["mask", "alone", "stretched"]) for (const kind of ["visibility", "error"]) for (const left of choices) {
    await page.goto("about:blank");
    await page.goto(`${report}#${new URLSearchParams({ mode, kind, left, right: left })}`);
    const command = await page.locator("#left-command").textContent();
    assert.equal(await page.locator("#right-command").textContent(), command.replace(/left\.png$/, "right.png"));
    if (!made.has(command)) {
      folder.shell(`${command} --json`);
      made.set(command, `${made.size}.png`);
      folder.write(made.get(command), folder.read("left.png"));
    }
    const onShow = Buffer.from((await page.locator("#left-picture").evaluate((canvas) => canvas.toDataURL())).split(",")[1], "base64");
    // The page works out an error from two pictures of 8 bits, and doubles it.
    assert.ok(apart(made.get(command), onShow) <= (kind === "error" ? 3 : 0), `${command}: ${apart(made.get(command), onShow)}`);
    assert.ok(new Set(readPng(onShow)).size > 2, `${command} is blank`);
  }
}, desktop));

test("a command is copied by the keyboard, and a saved picture has its names below it", () => withPage(async (page) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${report}#left=pcf&split=100`);
  await page.getByText("Save picture").focus();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(command, await page.locator("#left-command").textContent());
  folder.shell(`${command} --json`);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save picture").click()]);
  const saved = fs.readFileSync(await download.path());
  assert.equal(apart("left.png", saved), 0);
  assert.ok(new Set(readPng(saved).subarray(0, -4 * 256 * 144)).size > 20, "there is no writing");
}, desktop));

test("the baseline stands apart, and the techniques are explained in the text", () => withPage(async (page) => {
  await page.goto(report);
  assert.equal(await page.locator(".baseline + tr th").textContent(), "off");
  assert.equal(await page.locator(".baseline + tr .best").count(), 0);
  assert.match(await page.locator("#techniques").innerText(), /msm\s+.*moment/i);
}, desktop));

test("on a phone a link opens at the finding, and a scroll or a pinch over the wipe changes nothing", () => withPage(async (page) => {
  await page.goto(`${report}#split=30`);
  for (const part of ["#wipe", "#chosen-crop"]) {
    const { y, height } = await page.locator(part).boundingBox();
    assert.ok(y > 0 && y + height < phone.viewport.height, `${part} is out of sight`);
  }
  await page.locator("#wipe").tap({ position: { x: 10, y: 10 } });
  await page.locator(".marker").evaluateAll((all) => all.forEach((marker) => marker.style.display = "none"));
  const [before, link, touch] = [await shown(page), page.url(), await page.context().newCDPSession(page)];
  for (const fingers of [(step) => [[2 * step, -12 * step]], (step) => [[-20 - 8 * step, 0], [20 + 8 * step, 0]]]) {
    const { x, y, width, height } = await page.locator("#wipe").boundingBox();
    for (let step = 0; step <= 6; ++step) {
      const touchPoints = fingers(step).map(([across, down], id) => ({ x: x + width / 2 + across, y: y + height / 2 + down, id }));
      await touch.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : step < 6 ? "touchMove" : "touchEnd", touchPoints });
    }
    assert.deepEqual([await shown(page), page.url()], [before, link]);
  }
}, phone));

test("the page's own command makes its figures again", () => withPage(async (page) => {
  await page.goto(report);
  const words = await page.locator("#report-command").textContent();
  const again = folder.shell(words.replace(/--techniques .*off'/, "--techniques msm").replace("-o report", "-o again"));
  assert.deepEqual([again.camera, again.techniques.msm.error], [name, compared.techniques.msm.error]);
}, desktop));

test("a close-up is placed by touch, by keys and by dragging", () => withPage(async (page) => {
  await page.goto(report);
  await page.locator("#wipe").tap({ position: { x: 10, y: 10 } });
  assert.deepEqual(await cropOf(page, 0), [0, 0, 32, 32]);

  const marker = page.getByLabel("Close-up 1");
  for (const key of ["ArrowRight", "Shift+ArrowDown"]) await marker.press(key);
  assert.deepEqual(await cropOf(page, 0), [8, 1, 32, 32]);
  assert.match(page.url(), /x1=8&y1=1&/);

  const { x, y, width } = await marker.boundingBox();
  const touch = await page.context().newCDPSession(page);
  for (const [type, across] of [["touchStart", 0], ["touchMove", width / 2], ["touchMove", width], ["touchEnd", width]]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + 10 + across, y: y + 10 }] });
  }
  await page.waitForURL(/x1=40&y1=1&/);
}, phone));

for (const [device, options] of Object.entries({ desktop, phone })) {
  test(`on a ${device}, the plot's labels are legible and apart, and the table keeps its names`, () => withPage(async (page) => {
    await page.goto(report);
    const boxes = await page.locator("#plot text").evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
    assert.equal(await page.locator("#plot .label").count(), 6);
    boxes.forEach((a, index) => {
      assert.ok(a.height >= 12 && a.left >= 0 && a.right <= options.viewport.width);
      for (const b of boxes.slice(index + 1)) assert.ok(a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top);
    });
    await page.locator(".scroll").evaluate((table) => table.scrollTo(1000, 0));
    assert.ok((await page.locator("tbody th").first().boundingBox()).x >= 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width);
  }, options));
}

test("names stay text in the sweep's plot and in the check's page and XML", () => withPage(async (page) => {
  const parsed = (file, selector) => page.evaluate(([xml, wanted]) => {
    const found = new DOMParser().parseFromString(xml, "text/xml").querySelectorAll(`parsererror, ${wanted}`);
    return [...found].map((node) => node.getAttribute("name") ?? node.textContent);
  }, [folder.read(file).toString(), selector]);
  folder.gnomon("sweep", ...scene, "--vary", "model.0.name=<a>&b,]]>", "-o", "sweep");
  assert.ok((await parsed("sweep/sweep.svg", "text")).includes("<a>&b"));
  assert.match((await parsed("sweep/sweep.svg", "text"))[0], /^avenue.toml: error, .* against model.0.name$/);

  folder.gnomon("render", ...scene, "--view", "realtime", "-o", `shots/${name}.png`);
  folder.write(`shots/${name}.png`, folder.read("sweep/0-_a__b.png"));
  folder.gnomon("check", "shots", "--update", "-o", "checked");
  assert.deepEqual(await parsed("checked/junit.xml", "testcase"), [`${name}.png`]);
  await page.goto(addressOf("checked/index.html"));
  assert.equal(await page.locator("h2").textContent(), `${name}.png`);
  assert.deepEqual(await page.locator("img").evaluateAll((all) => all.map((image) => image.naturalWidth)), [256, 256, 256]);
}, phone));
