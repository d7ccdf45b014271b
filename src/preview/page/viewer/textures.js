// SPDX-License-Identifier: MIT
function canvasOf(image, width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d').drawImage(image, 0, 0, width, height);
  return canvas;
}

/** Reads materials' colours without the GPU, for picking and for sections. */
class Textures {
  constructor(model) {
    Object.assign(this, { model, images: new Map(), texels: new Map() });
  }

  texelsOf(index) {
    const LONGEST_SIDE = 4096;
    const image = this.images.get(index);
    if (image && !this.texels.has(index)) {
      const sides = [image.width, image.height].map((side) => Math.min(side, LONGEST_SIDE));
      this.texels.set(index, canvasOf(image, ...sides).getContext('2d').getImageData(0, 0, ...sides));
    }
    return this.texels.get(index);
  }

  /** Linear red, green, blue and alpha at the point of a triangle where its corners have these weights. */
  colourAt(triangle, weights, look) {
    const [CLAMP, MIRROR] = [33071, 33648];
    const { corners, colours, uvSets, tables } = this.model;
    const vertices = triple(corners, triangle);
    const blend = (array, width, k) => dot(vertices.map((vertex) => array[width * vertex + k]), weights);
    const colour = [...look.colour, look.alpha].map((value, k) => value * (colours ? blend(colours, 4, k) : 1));
    const [map] = look.maps;
    const sampler = map && uvSets.has(map.set) && tables.textures[map.texture];
    const image = sampler && this.texelsOf(sampler.image);
    if (!image) return colour;
    const [u, v] = [0, 1].map((k) => blend(uvSets.get(map.set), 2, k));
    const [x, y] = [[image.width, sampler.wrap_s], [image.height, sampler.wrap_t]].map(([texels, wrap], k) => {
      const place = map.transform[k] * u + map.transform[2 + k] * v + map.transform[4 + k];
      const mirrored = Math.abs(place - 2 * Math.round(place / 2));
      const share = wrap === CLAMP ? place : wrap === MIRROR ? mirrored : place - Math.floor(place);
      return clamp(Math.floor(share * texels), 0, texels - 1);
    });
    return colour.map((value, k) => value * (image.data[4 * (y * image.width + x) + k] / 255) ** (k < 3 ? 2.2 : 1));
  }
}
