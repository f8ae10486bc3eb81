// Headless Chromium, for any page that Gnomon writes. CHROMIUM names it if it is not on the path.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

const mediaTypes = { ".html": "text/html", ".js": "text/javascript" };

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  return process.env.CHROMIUM ?? candidates.find(fs.existsSync) ?? assert.fail("chromium is not on the path");
}

/**
 * Calls `body` with a new page. It fails if the page throws, logs an error, or asks for anything that is not local.
 * `allowed` matches the errors that the test expects.
 */
export async function withPage(body, { viewport = { width: 640, height: 360 }, hasTouch = false, allowed = /^$/ } = {}) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  try {
    const page = await browser.newPage({ viewport, hasTouch });
    page.setDefaultTimeout(240e3);  // WebGL runs on the CPU, beside other tests.
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      const isFault = message.type() === "error" || /GL_INVALID|WebGL: INVALID/.test(message.text());
      if (isFault && !allowed.test(message.text())) faults.push(message.text());
    });
    await page.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (route) => {
      faults.push(`a request for ${route.request().url()}`);
      return route.abort();
    });
    try {
      return await body(page);
    } finally {
      assert.deepEqual(faults, []);
    }
  } finally {
    await browser.close();
  }
}

/** Calls `body` with the address of a server on this machine. `folders` maps the first part of a path to a folder. */
export async function withServer(folders, body) {
  const server = http.createServer((request, response) => {
    const [, first, ...rest] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    const file = first in folders && path.join(folders[first], ...rest);
    if (!file || !fs.existsSync(file)) return response.writeHead(first === "favicon.ico" ? 204 : 404).end();
    response.writeHead(200, { "Content-Type": mediaTypes[path.extname(file)] ?? "application/octet-stream" });
    response.end(fs.readFileSync(file));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  try {
    return await body(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
  }
}
