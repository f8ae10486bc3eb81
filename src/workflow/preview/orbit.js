// A camera that starts as one of the scene's, and orbits a point in front of it.

export class Orbit {
  /**
   * @param {import("./drawing.js").Drawing} drawing
   * @param {number} node of a camera
   */
  constructor({ glb, nodes, draws }, node) {
    const camera = glb.json.cameras[glb.json.nodes[node].camera];
    this.projection = camera[camera.type];
    const placed = /** @type {DOMMatrix} */ (nodes.get(node));
    const { m11, m12, m13, m21, m22, m23, m31, m32, m33 } = placed;
    this.worldFromView = placed.scale(1 / Math.hypot(m11, m12, m13), 1 / Math.hypot(m21, m22, m23), 1 / Math.hypot(m31, m32, m33));
    // The point is at the median depth of the meshes' middles.
    const viewFromWorld = this.worldFromView.inverse();
    const depths = draws.map(({ middle }) => Math.abs(viewFromWorld.transformPoint(middle).z)).sort((a, b) => a - b);
    this.distance = this.firstDistance = depths[depths.length >> 1] || 1;
    const ground = draws.reduce((lowest, { primitive, worldFromMesh }) => {
      const { min, max } = glb.json.accessors[primitive.attributes.POSITION];
      const { m12: x, m22: y, m32: z, m42 } = worldFromMesh;
      return Math.min(lowest, [x, y, z].reduce((sum, slope, axis) => sum + Math.min(slope * min[axis], slope * max[axis]), m42));
    }, Infinity);
    // A ground may be a slab, so the eye stays well above its underside.
    this.lowestEye = Math.min(ground + (placed.m42 - ground) / 2, ground + this.distance / 10, placed.m42);
  }

  /**
   * Takes the move, unless it ends under the ground or upside down.
   * @param {DOMMatrix} moved
   */
  tryMove(moved) {
    const isAllowed = moved.m42 >= this.lowestEye && moved.m22 >= Math.min(0, this.worldFromView.m22);
    if (isAllowed) this.worldFromView = moved;
    return isAllowed;
  }

  /** @type {(across: number, down: number) => void} In heights of the picture. */
  turn(across, down) {
    const degrees = 180;
    const about = (/** @type {number[]} */ [x, y, z], /** @type {number} */ angle) =>
      this.worldFromView.translate(0, 0, -this.distance).rotateAxisAngle(x, y, z, -angle).translate(0, 0, this.distance);
    const { m12, m22, m32 } = this.worldFromView;  // The world's up, in view space.
    this.worldFromView = about([m12, m22, m32], degrees * across);
    const steps = Math.ceil(Math.abs(degrees * down));  // A fast drag ends at the limit, and not short of it or past it.
    for (let step = 0; step < steps; ++step) this.tryMove(about([1, 0, 0], degrees * down / steps));
  }

  /** @type {(across: number, down: number) => void} */
  pan(across, down) {
    const { yfov, ymag } = this.projection;
    const height = 2 * this.distance * (ymag ? ymag / this.firstDistance : Math.tan(yfov / 2));
    this.tryMove(this.worldFromView.translate(-across * height, 0, 0));
    this.tryMove(this.worldFromView.translate(0, down * height, 0));
  }

  /** @param {number} factor on the distance */
  zoom(factor) {
    const distance = Math.min(Math.max(factor * this.distance, this.firstDistance / 1000), 20 * this.firstDistance);
    if (this.tryMove(this.worldFromView.translate(0, 0, distance - this.distance))) this.distance = distance;
  }

  /** @param {number} aspect */
  clipFromView(aspect) {
    const { yfov, ymag, zfar } = this.projection;
    if (ymag) {
      const scale = this.firstDistance / (ymag * this.distance);
      return [scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, -1 / (zfar + this.distance), 0, 0, 0, 0, 1];
    }
    const scale = 1 / Math.tan(yfov / 2);
    const near = this.distance / 200;  // With no far plane.
    return [scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0];
  }
}
