// SPDX-License-Identifier: MIT
/** The cut-away plane. It goes through the assembled model, so each chunk takes its section along as it explodes. */
class Cut {
  /** Takes off `share` of the model's depth, from the side that `axis` points to. */
  constructor(model, share, axis) {
    // Nothing in the assembled model is further than 1 from its middle.
    Object.assign(this, { model, axis, level: 2 + 2 * model.spread, sections: [], present: model.chunks.map(() => true) });
    if (share === 0) return;

    const { chunkOfVertex, positions, centres, scene } = model;
    const nearness = chunkOfVertex.map((chunk, v) => dot(add(triple(centres, chunk), triple(positions, v)), axis));
    const [least, most] = [Math.min, Math.max].map((best) => nearness.reduce((a, b) => best(a, b)));
    this.level = most - Math.min(share + scene.section.overshoot, scene.section.deepest) * (most - least);
    const beyond = nearness.map((value) => value - this.level);
    this.present.fill(false);
    beyond.forEach((value, vertex) => (this.present[chunkOfVertex[vertex]] ||= value <= 0));
    this.sections = model.chunks.flatMap((_, chunk) => (this.present[chunk] ? this.sectionsOf(chunk, beyond) : []));
  }

  /**
   * One for the chunk, or for each of its chips that is cut. An outline's edges are in no order, and each runs
   * anticlockwise round the solid, seen from the cut side.
   */
  sectionsOf(chunk, beyond) {
    const { chunks, corners, positions } = this.model;
    const { first, count } = chunks[chunk];
    const crossing = (inner, outer) => {
      const [from, to] = [inner, outer].map((vertex) => triple(positions, vertex));
      return add(from, scale(sub(to, from), beyond[inner] / (beyond[inner] - beyond[outer])));
    };
    const outlines = new Map();
    for (let triangle = first; triangle < first + count; triangle++) {
      let from, to;
      for (let k = 0; k < 3; k++) {
        const vertex = corners[3 * triangle + k], next = corners[3 * triangle + ((k + 1) % 3)];
        if (beyond[vertex] > 0 && beyond[next] <= 0) from = crossing(next, vertex);
        if (beyond[vertex] <= 0 && beyond[next] > 0) to = crossing(vertex, next);
      }
      if (!from) continue;
      const chip = this.model.chipOfTriangle(triangle);
      if (!outlines.has(chip)) outlines.set(chip, []);
      outlines.get(chip).push([from, to]);
    }
    return [...outlines].map(([chip, outline]) => ({ chunk, chip, outline }));
  }

  /** How far a point, measured from its chunk's centre, is on the side that is cut away. */
  beyond(chunk, point) {
    return dot(add(triple(this.model.centres, chunk), point), this.axis) - this.level;
  }

  /** How far a ray that starts at `from` of a section's chunk goes to enter it there, or Infinity. */
  distanceTo({ chunk, outline }, from, direction) {
    const distance = -this.beyond(chunk, from) / dot(direction, this.axis);
    if (!(distance > 0 && dot(direction, this.axis) < 0)) return Infinity;
    const met = add(from, scale(direction, distance));
    const turn = outline.reduce((sum, edge) => {
      const [a, b] = edge.map((end) => sub(end, met));
      return sum + Math.atan2(dot(cross(a, b), this.axis), dot(a, b));
    }, 0);
    return turn > Math.PI ? distance : Infinity;
  }
}
