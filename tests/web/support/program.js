// Runs the real executable as a user would, in a folder of its own and with an empty cache.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../../", import.meta.url));
const executable = path.resolve(process.env.GNOMON ?? path.join(root, "build/gnomon"));

export class Folder {
  /** It is removed when the tests end. */
  constructor() {
    this.root = fs.mkdtempSync(path.join(os.tmpdir(), "gnomon-"));
    process.on("exit", () => fs.rmSync(this.root, { recursive: true, force: true }));
  }

  path(...names) {
    return path.resolve(this.root, ...names);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  read(name) {
    return fs.readFileSync(this.path(name));
  }

  /** Expects success, and returns what was printed. */
  run(program, words, environment = {}) {
    const minutes = 9;
    const { status, error, stdout, stderr } = spawnSync(program, words,
      { cwd: this.root, encoding: "utf8", timeout: minutes * 60e3, env: { ...process.env, ...environment } });
    assert.equal(status, 0, `${program} ${words.join(" ")}\n${error ?? ""}${stdout}${stderr}`);
    return { stdout, stderr };
  }

  /** Returns what --json printed, with the warnings in `stderr`. */
  gnomon(...words) {
    return this.#printed(executable, [...words, "--json"]);
  }

  /** The same for a line as it is typed, --json and all. */
  shell(line) {
    return this.#printed("sh", ["-c", line]);
  }

  #printed(program, words) {
    const { stdout, stderr } = this.run(program, words, {
      PATH: path.dirname(executable) + path.delimiter + process.env.PATH,
      XDG_CACHE_HOME: this.path("cache"),
      MESA_SHADER_CACHE_DIR: path.join(path.dirname(executable), "tests/shader-cache"),
    });
    return { ...JSON.parse(stdout), stderr };
  }
}

/** `--set` before each. */
export const set = (...assignments) => assignments.flatMap((assignment) => ["--set", assignment]);
