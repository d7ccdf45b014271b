// SPDX-License-Identifier: MIT
const PICKED_MARK = [0.9, 0.04, 1, 0.9]; // Few models have magenta.
const ANCHOR_MARK = [0.9, 0.02, 0.02, 0.8];

/** A point with less alpha than this is a hole. */
const leastAlpha = (look) => Math.max(look.cutoff, look.blended && !look.glassy ? 0.02 : 0);

/** What is on show. Both views and the picking go by it, so that they agree. */
class Display {
  constructor(model) {
    Object.assign(this, { model, textures: new Textures(model), hit: null, layout: null });
  }

  /** Lays out `submeshes`: the triangles of one material of one chunk that can be seen, with their middle. */
  arrange(explode, cutAway, cutAxis) {
    const { model } = this;
    Object.assign(this, { explode, cutAway });
    const layout = [explode > 0, cutAway, cutAway && cutAxis].join();
    if (layout === this.layout) return;
    this.layout = layout;

    // Whole chunks go, so that what is left shows true cut faces. The farthest always stays.
    const nearness = model.chunks.map((_, chunk) => dot(triple(model.centres, chunk), cutAxis));
    const [least, most] = [Math.min, Math.max].map((best) => nearness.reduce((a, b) => best(a, b)));
    this.present = nearness.map((value) => value - least <= (1 - cutAway) * (most - least));
    this.submeshes = model.chunks
      .flatMap(({ row }, chunk) => (this.present[chunk] ? row.ranges.map((range) => this.seenOf(chunk, range)) : []))
      .filter(({ triangles }) => triangles.length > 0);
  }

  seenOf(chunk, range) {
    const { chunks, covers, corners, positions } = this.model;
    const first = chunks[chunk].first + range.first;
    const triangles = [];
    const sum = [0, 0, 0];
    for (let triangle = first; triangle < first + range.count; triangle++) {
      if (this.explode === 0 && this.present[covers[triangle]]) continue;
      triangles.push(triangle);
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        for (let axis = 0; axis < 3; axis++) sum[axis] += positions[3 * corners[corner] + axis];
    }
    return { chunk, material: range.material, triangles, middle: scale(sum, 1 / (3 * triangles.length)) };
  }

  get flat() {
    return this.scheme !== 'material';
  }

  /** Lines, and a picked chunk among bright colours, show only if the rest is dark. */
  get brightness() {
    return this.overlays.length > 0 || (this.hit && this.flat) ? 0.25 : 1;
  }

  /** A colour to lay over a chunk, and its alpha. */
  markOf(chunk) {
    if (chunk === this.hit?.chunk) return PICKED_MARK;
    return this.anchors && this.model.chunks[chunk].row.anchored ? ANCHOR_MARK : [0, 0, 0, 0];
  }

  /** The first front face along a ray, as `{ chunk, triangle }`, or null. */
  pick(start, direction, throughHoles) {
    const { model } = this;
    let hit = null;
    let nearest = Infinity;
    for (const { chunk, material, triangles } of this.submeshes) {
      const from = sub(start, model.centre(chunk, this.explode));
      if (size(cross(from, direction)) > model.chunks[chunk].radius) continue;
      const look = model.scene.looks[material];
      const least = throughHoles && !this.flat ? leastAlpha(look) : 0;
      for (const triangle of triangles) {
        const [a, b, c] = model.cornersOf(triangle).map((corner) => sub(corner, from));
        const sides = [cross(b, c), cross(c, a), cross(a, b)].map((side) => dot(side, direction));
        if (sides.some((side) => side > 0)) continue;
        const normal = cross(sub(b, a), sub(c, a));
        const distance = dot(normal, a) / dot(normal, direction);
        if (!(distance > 0 && distance < nearest)) continue;
        const weights = scale(sides, 1 / dot(normal, direction));
        if (least > 0 && this.textures.colourAt(triangle, weights, look)[3] < least) continue;
        [hit, nearest] = [{ chunk, triangle: triangle - model.chunks[chunk].first }, distance];
      }
    }
    return hit;
  }
}
