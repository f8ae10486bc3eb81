// Reads the picture of preview.html.

export const shown = (page) => page.getByText("Drag to orbit").waitFor();

export async function pictureOf(page) {
  const bytes = await page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const gl = document.querySelector("canvas").getContext("webgl2");
    const pixels = new Uint8Array(4 * gl.canvas.width * gl.canvas.height);
    gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.join();
  });
  return bytes.split(",").map((byte) => byte / 255);
}

export function toneMapped(light) {
  const x = light * (light + 0.14) / (light * (light + 0.36) + 0.09);
  return x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055;
}
