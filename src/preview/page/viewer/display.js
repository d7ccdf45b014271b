// SPDX-License-Identifier: MIT
const PICKED_MARK = [0.9, 0.04, 1, 0.9]; // Few models have magenta.
const ANCHOR_MARK = [0.9, 0.02, 0.02, 0.8];

/** A point with less alpha than this is a hole. */
const leastAlpha = (look) => Math.max(look.cutoff, look.blended && !look.glassy ? 0.02 : 0);

/** What is on show. The drawing and the picking go by it, so that they agree. */
class Display {
  constructor(model) {
    Object.assign(this, { model, textures: new Textures(model), hit: null, cutKey: null });
  }

  /** Lays out `submeshes`: the triangles of one material of one chunk that nothing covers, with their middle. */
  arrange(explode, explodeChips) {
    const opened = explodeChips > 0 ? COVER.chips : explode > 0 ? COVER.chunks : COVER.none;
    const isLaidOut = this.opened === opened;
    Object.assign(this, { opened, explode: explode + explodeChips });
    this.model.spreadChips(explodeChips);
    if (isLaidOut) return;
    this.submeshes = this.model.chunks
      .flatMap(({ row }, chunk) => row.ranges.map((range) => this.seenOf(chunk, range)))
      .filter(({ triangles }) => triangles.length > 0);
  }

  cutAway(share, axis) {
    const key = [share, axis, this.model.spread].join();
    if (key !== this.cutKey) Object.assign(this, { cutKey: key, cut: new Cut(this.model, share, axis) });
  }

  seenOf(chunk, range) {
    const { chunks, covers, corners, positions } = this.model;
    const first = chunks[chunk].first + range.first;
    const triangles = [];
    const sum = [0, 0, 0];
    for (let triangle = first; triangle < first + range.count; triangle++) {
      if (covers[triangle] > this.opened) continue;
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

  /** The linear colour of a chunk's section: about the mean of the triangle that stands for it. */
  sectionColour({ chunk, chip }) {
    const { chunks, scene, sectionSamples } = this.model;
    if (this.flat) return scale(this.model.flatColour(this.scheme, chunk, chip), scene.interiorShade);
    const { row, first } = chunks[chunk];
    const look = scene.looks[row.ranges[submeshOf(row, sectionSamples[chunk])].material];
    const spots = [[4, 1, 1], [1, 4, 1], [1, 1, 4], [2, 2, 2], [3, 2, 1], [1, 3, 2], [2, 1, 3]];
    const colourAt = (spot) => this.textures.colourAt(first + sectionSamples[chunk], scale(spot, 1 / 6), look);
    return scale(spots.map(colourAt).reduce(add), 1 / spots.length);
  }

  /** The first front face or section along a ray, as `{ chunk, chip, triangle, onSection }`, or null. */
  pick(start, direction) {
    const { model, cut } = this;
    let hit = null;
    let nearest = Infinity;
    for (const section of cut.sections) {
      const { chunk, chip } = section;
      const distance = cut.distanceTo(section, sub(start, model.centre(chunk, this.explode)), direction);
      if (distance >= nearest * (1 - 1e-9)) continue; // Where sections overlap, the first is drawn on top.
      [hit, nearest] = [{ chunk, chip, triangle: model.sectionSamples[chunk], onSection: true }, distance];
    }
    for (const { chunk, material, triangles } of this.submeshes) {
      const from = sub(start, model.centre(chunk, this.explode));
      if (size(cross(from, direction)) > model.chunks[chunk].radius) continue;
      const look = model.scene.looks[material];
      const least = this.flat ? 0 : leastAlpha(look);
      for (const triangle of triangles) {
        const [a, b, c] = model.cornersOf(triangle).map((corner) => sub(corner, from));
        const sides = [cross(b, c), cross(c, a), cross(a, b)].map((side) => dot(side, direction));
        if (sides.some((side) => side > 0)) continue;
        const normal = cross(sub(b, a), sub(c, a));
        const distance = dot(normal, a) / dot(normal, direction);
        if (!(distance > 0 && distance < nearest)) continue;
        if (cut.beyond(chunk, add(from, scale(direction, distance))) > 0) continue;
        const weights = scale(sides, 1 / dot(normal, direction));
        if (least > 0 && this.textures.colourAt(triangle, weights, look)[3] < least) continue;
        const chip = model.chipOfTriangle(triangle);
        [hit, nearest] = [{ chunk, chip, triangle: triangle - model.chunks[chunk].first }, distance];
      }
    }
    return hit;
  }
}
