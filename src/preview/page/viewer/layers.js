// SPDX-License-Identifier: MIT
/**
 * Orders see-through faces at each pixel, which no sorting can do for panes that are large, close or crossed.
 * The depths of the nearest few are peeled into textures. Those split space into slabs, which are drawn straight to the
 * canvas from back to front, so edges stay smooth. The last slab holds all the rest, in the order that it is given.
 */
class Layers {
  constructor(gl) {
    Object.assign(this, { gl, framebuffer: gl.createFramebuffer(), depths: [], extent: '' });
  }

  fitCanvas() {
    const PEELED_LAYERS = 3;
    const { gl } = this;
    const extent = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    if (this.extent === extent.join()) return;
    this.extent = extent.join();
    for (const texture of this.depths) gl.deleteTexture(texture);
    gl.activeTexture(gl.TEXTURE5);
    this.depths = Array.from({ length: PEELED_LAYERS }, () => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, ...extent);
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
      return texture;
    });
  }

  /** Keeps only what is behind the depths `near` and not behind `far`. Either may be left out. */
  limit(at, near, far) {
    const { gl } = this;
    [['nearLayer', 'hasNearLayer', near], ['farLayer', 'hasFarLayer', far]].forEach(([name, flag, texture], i) => {
      gl.activeTexture(gl.TEXTURE5 + i);
      gl.bindTexture(gl.TEXTURE_2D, texture ?? null);
      gl.uniform1i(at(name), texture ? 5 + i : 4); // An unused sampler still needs a texture.
      gl.uniform1i(at(flag), texture ? 1 : 0);
    });
  }

  /** `drawFaces(depthOnly)` draws them all once, with the program whose uniforms are `at`. */
  draw(at, drawFaces) {
    const { gl } = this;
    this.fitCanvas();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.uniform1i(at('depthOnly'), 1);
    gl.depthMask(true);
    this.depths.forEach((texture, layer) => {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
      this.limit(at, this.depths[layer - 1]);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      drawFaces(true);
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.uniform1i(at('depthOnly'), 0);
    for (let slab = this.depths.length; slab >= 0; slab--) {
      this.limit(at, this.depths[slab - 1], this.depths[slab]);
      drawFaces(false);
    }
    this.limit(at);
  }
}
