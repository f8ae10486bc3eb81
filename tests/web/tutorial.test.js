import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { readPng } from "./support/pictures.js";
import { Folder, root } from "./support/program.js";

test("the tutorial's commands run, and each step changes the picture visibly", () => {
  const folder = new Folder();
  const commands = fs.readFileSync(path.join(root, "docs/tutorial.md"), "utf8").match(/(?<=^ {4})gnomon (render|diff) .*\S/gm);
  assert.ok(commands.length >= 10);
  let before;
  for (const command of commands) {
    folder.shell(`${command} --json`);
    if (!command.includes("--size")) continue;
    const picture = readPng(folder.read(command.split(" ").at(-1)));
    const changed = picture.filter((value, at) => !before || Math.abs(value - before[at]) > 0.05).length / picture.length;
    assert.ok(changed > 0.01, `${command} changes ${100 * changed}% of the picture`);
    before = picture;
  }
});
