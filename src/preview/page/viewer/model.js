// SPDX-License-Identifier: MIT
function decode(Type, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

/** The chunk of each item, where chunk `i` has the next `counts[i]` of them. */
function owners(counts) {
  const result = new Float32Array(counts.reduce((sum, count) => sum + count, 0));
  let first = 0;
  counts.forEach((count, chunk) => result.fill(chunk, first, (first += count)));
  return result;
}

/** Which of the ranges of a chunk's row holds one of its triangles. */
const submeshOf = (row, triangle) => row.ranges.findIndex(({ first, count }) => triangle < first + count);

/** The first thing that must come apart for a face to show. A buried face has a higher number. */
const COVER = { none: 0, chunks: 1, chips: 2 };

/** The page's data. Points are measured from their chunk's centre, and scaled so that the whole is 2 across. */
class Model {
  constructor(tables, scene) {
    const { geometry } = scene;
    Object.assign(this, { tables, scene });
    this.centres = decode(Float32Array, geometry.centres);
    this.positions = decode(Float32Array, geometry.positions);
    this.normals = decode(Float32Array, geometry.normals);
    this.colours = geometry.colours && decode(Float32Array, geometry.colours);
    this.corners = decode(Uint32Array, geometry.corners);
    this.covers = decode(Uint8Array, geometry.covers); // For each triangle, one of COVER.
    this.sectionSamples = decode(Uint32Array, geometry.sectionSamples); // For each chunk, one of its own triangles.
    this.chunkOfVertex = owners(decode(Uint32Array, geometry.vertexCounts));
    this.uvSets = new Map(Object.entries(scene.uvSets).map(([set, uvs]) => [set, decode(Float32Array, uvs)]));
    this.schemes = new Map(Object.entries(scene.schemes).map(([name, s]) => [name, decode(Float32Array, s.colours)]));

    let triangles = 0;
    this.chunks = tables.chunks.map((row) => {
      const first = triangles;
      for (const range of row.ranges) triangles += range.count;
      return { row, first, count: triangles - first, radius: 0 };
    });
    this.readChips(decode(Uint32Array, geometry.vertexCounts));
    this.overlays = this.makeOverlays(geometry);
    this.normalise();
    Object.assign(this, { assembled: this.positions.slice(), spread: 0 });
  }

  /** `chipOfVertex` is -1 in a chunk that has no chips. */
  readChips(vertexCounts) {
    const { chips } = this.tables;
    let next = 0;
    const firstVertices = vertexCounts.map((count) => (next += count) - count);
    this.chipOfVertex = new Int32Array(next).fill(-1);
    chips.forEach(({ chunk, vertices: { first, count } }, chip) =>
      this.chipOfVertex.fill(chip, firstVertices[chunk] + first, firstVertices[chunk] + first + count));
    this.chipCentres = Float32Array.from(chips.flatMap((chip) => chip.centre));
    this.chipColours = decode(Float32Array, this.scene.schemes.chip.chipColours ?? '');
  }

  chipOfTriangle(triangle) {
    return this.chipOfVertex[this.corners[3 * triangle]];
  }

  /** In a scheme other than `material`. `chip` may be -1. */
  flatColour(scheme, chunk, chip) {
    return scheme === 'chip' && chip >= 0 ? triple(this.chipColours, chip) : triple(this.schemes.get(scheme), chunk);
  }

  /** Moves each chip out from its chunk's centre, by this share of its distance. */
  spreadChips(spread) {
    if (spread === this.spread) return;
    this.spread = spread;
    this.chipOfVertex.forEach((chip, vertex) => {
      for (let axis = 0; chip >= 0 && axis < 3; axis++) {
        const at = 3 * vertex + axis;
        this.positions[at] = this.assembled[at] + spread * this.chipCentres[3 * chip + axis];
      }
    });
    this.measureChunks();
  }

  measureChunks() {
    for (const chunk of this.chunks) chunk.radius = 0;
    this.chunkOfVertex.forEach((chunk, vertex) => {
      this.chunks[chunk].radius = Math.max(this.chunks[chunk].radius, size(triple(this.positions, vertex)));
    });
  }

  /** Lines. Each end follows one chunk. */
  makeOverlays(geometry) {
    const atCentres = (chunks) => ({ points: new Float32Array(3 * chunks.length), chunks: Float32Array.from(chunks) });
    const bonded = this.tables.bonds.flatMap((bond) => bond.chunks);
    const colliders = {
      points: decode(Float32Array, geometry.colliderEnds),
      chunks: owners(decode(Uint32Array, geometry.colliderCounts)),
    };
    return [
      { name: 'colliders', colour: [0.1, 0.8, 1], hiddenAlpha: 0.25, ...colliders },
      { name: 'bonds', colour: [1, 0.7, 0.05], hiddenAlpha: 0.8, ...atCentres(bonded) },
    ];
  }

  normalise() {
    const low = [Infinity, Infinity, Infinity];
    const high = [-Infinity, -Infinity, -Infinity];
    this.chunkOfVertex.forEach((chunk, vertex) => {
      add(triple(this.positions, vertex), triple(this.centres, chunk)).forEach((value, axis) => {
        low[axis] = Math.min(low[axis], value);
        high[axis] = Math.max(high[axis], value);
      });
    });
    const middle = scale(add(low, high), 0.5);
    const factor = 2 / (size(sub(high, low)) || 1);
    for (let i = 0; i < this.centres.length; i++) this.centres[i] -= middle[i % 3];
    for (const array of [this.centres, this.chipCentres, this.positions, ...this.overlays.map((overlay) => overlay.points)])
      for (let i = 0; i < array.length; i++) array[i] *= factor;
    this.measureChunks();
    const distance = (chunk, vertex) => size(add(triple(this.positions, vertex), triple(this.centres, chunk)));
    this.radius = this.chunkOfVertex.reduce((most, chunk, vertex) => Math.max(most, distance(chunk, vertex)), 0);
  }

  centre(chunk, explode) {
    return scale(triple(this.centres, chunk), 1 + explode);
  }

  /** The radius of a sphere that holds the exploded chunks. */
  reach(explode) {
    const furthest = this.chunks.reduce((most, c, i) => Math.max(most, size(this.centre(i, explode)) + c.radius), 0);
    return Math.min(furthest, this.radius * (1 + explode)) || 1;
  }

  cornersOf(triangle) {
    return triple(this.corners, triangle).map((vertex) => triple(this.positions, vertex));
  }
}
