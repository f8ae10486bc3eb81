import path from "node:path";
import { withPage, withServer } from "./browser.js";
import { height, width } from "./pictures.js";
import { root } from "./program.js";

/** Calls `body` with a function that draws an export of the folder in three.js. */
export function withThree(folder, body, version = "three") {
  const folders = {
    three: path.join(root, "node_modules", version),
    engine: path.join(root, "engines/three"),
    support: path.join(root, "tests/web/support"),
    work: folder.root,
  };
  return withServer(folders, (address) => withPage(async (page) => {
    await page.goto(`${address}/support/three.html`);
    await body(async (exported, options) => JSON.parse(await page.evaluate((job) => window.draw(job),
      { file: `/work/${exported}/scene.glb`, width, height, ...options })));
  }));
}
