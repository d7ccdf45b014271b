// SPDX-License-Identifier: MIT
const PLAIN_LOOK = {
  colour: [1, 1, 1], emission: [0, 0, 0], maps: [null, null, null, null],
  alpha: 1, cover: 1, metallic: 0, roughness: 0.7, cutoff: 0, normalScale: 0, blended: false, glassy: false,
};

/** Draws with WebGL 2: one call for each opaque material, with the chunks placed by the vertex shader. */
class GlView {
  constructor(gl, model) {
    Object.assign(this, { gl, model, textures: new Map(), spread: model.spread });
    this.chunkProgram = this.link(CHUNK_SHADERS);
    this.overlayProgram = this.link(OVERLAY_SHADERS);
    this.chunkTable = gl.createTexture();
    this.white = this.makeTexture(new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1), {});

    const buffer = (data) => data && this.makeBuffer(gl.ARRAY_BUFFER, data);
    this.vertices = [model.positions, model.chunkOfVertex, model.normals, model.colours].map(buffer);
    this.uvSets = new Map([...model.uvSets].map(([set, uvs]) => [set, buffer(uvs)]));
    this.overlays = model.overlays.map((each) => ({ ...each, buffers: [each.points, each.chunks].map(buffer) }));
    this.indices = { opaque: gl.createBuffer(), clear: gl.createBuffer() };
    this.sectionPoints = gl.createBuffer();
    this.layers = new Layers(gl);
    this.longestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  }

  link(sources) {
    const { gl } = this;
    const program = gl.createProgram();
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind, stage) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, sources[stage]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
      throw new Error(logs.join('') + gl.getProgramInfoLog(program));
    const places = {};
    return { program, at: (name) => (places[name] ??= gl.getUniformLocation(program, name)) };
  }

  makeBuffer(target, data) {
    const buffer = this.gl.createBuffer();
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, data, this.gl.STATIC_DRAW);
    return buffer;
  }

  /** Fills an index buffer with the submeshes in order, and gives a batch for each run of one material. */
  makeBatches(buffer, submeshes) {
    const { gl } = this;
    const { corners, scene, tables } = this.model;
    const indices = new Uint32Array(submeshes.reduce((sum, { triangles }) => sum + 3 * triangles.length, 0));
    const batches = [];
    let next = 0;
    for (const { material, triangles } of submeshes) {
      if (batches.at(-1)?.material !== material) {
        const { interior } = tables.materials[material];
        batches.push({ buffer, material, look: scene.looks[material], interior, first: next, count: 0 });
      }
      for (const triangle of triangles) for (let k = 0; k < 3; k++) indices[next++] = corners[3 * triangle + k];
      batches.at(-1).count += 3 * triangles.length;
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.DYNAMIC_DRAW);
    return batches;
  }

  /** What is opaque, and from back to front what may be seen through. */
  batchesFor(camera, display) {
    const { model } = this;
    const { looks } = model.scene;
    const isClear = ({ material }) => !display.flat && (looks[material].blended || looks[material].glassy);
    const layout = [display.opened, display.flat].join();
    if (this.layout !== layout) {
      const opaque = display.submeshes.filter((submesh) => !isClear(submesh));
      this.opaque = this.makeBatches(this.indices.opaque, opaque.sort((a, b) => a.material - b.material));
      this.clear = display.submeshes.filter(isClear);
      this.layout = layout;
    }
    const depthOf = ({ chunk, middle }) => camera.depthOf(add(model.centre(chunk, display.explode), middle));
    const sorted = this.clear.map((each) => ({ ...each, depth: depthOf(each) })).sort((a, b) => b.depth - a.depth);
    return [this.opaque, this.makeBatches(this.indices.clear, sorted)];
  }

  makeTexture(image, sampler) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, sampler.mag_filter || gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, sampler.wrap_s || gl.REPEAT);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, sampler.wrap_t || gl.REPEAT);
    return texture;
  }

  /** False if the graphics card would not take it. */
  addImage(index, image) {
    return this.model.tables.textures.every((sampler, texture) => {
      if (sampler.image !== index) return true;
      const made = this.makeTexture(image, sampler);
      return this.gl.getError() === this.gl.NO_ERROR && this.textures.set(texture, made);
    });
  }

  fillChunkTable(display) {
    const { gl, model } = this;
    const contents = [display.scheme, display.hit?.chunk, display.anchors].join();
    if (this.tableContents === contents) return;
    this.tableContents = contents;
    const height = Math.ceil((3 * model.chunks.length) / CHUNK_TABLE_WIDTH);
    const table = new Float32Array(4 * CHUNK_TABLE_WIDTH * height);
    const colours = model.schemes.get(display.scheme);
    model.chunks.forEach((_, i) => {
      table.set([...triple(model.centres, i), 0, ...triple(colours, i)], 12 * i);
      table.set(display.markOf(i), 12 * i + 8);
    });
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, CHUNK_TABLE_WIDTH, height, 0, gl.RGBA, gl.FLOAT, table);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  }

  /** The vertices as they lie now, with each one's chip's colour in place of its own if that is what is shown. */
  feedVertices(at, display) {
    const { gl, model } = this;
    if (this.spread !== model.spread) {
      this.spread = model.spread;
      gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices[0]);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, model.positions);
    }
    [3, 1, 3, 4].forEach((width, location) => this.feed(location, this.vertices[location], width));
    gl.uniform1i(at('byChip'), display.scheme === 'chip');
    if (display.scheme !== 'chip') return;
    if (!this.chipColours) {
      const colours = new Float32Array(model.positions.length);
      model.chipOfVertex.forEach((chip, v) => colours.set(model.flatColour('chip', model.chunkOfVertex[v], chip), 3 * v));
      this.chipColours = this.makeBuffer(gl.ARRAY_BUFFER, colours);
    }
    this.feed(3, this.chipColours, 3);
  }

  /** Without a buffer, every vertex gets ones. */
  feed(location, buffer, width) {
    const { gl } = this;
    gl.vertexAttrib4f(location, 1, 1, 1, 1);
    if (!buffer) return gl.disableVertexAttribArray(location);
    gl.enableVertexAttribArray(location);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
  }

  /** What is drawn next wins the depth test as if it were `lift` pixels' widths nearer. */
  use({ program, at }, camera, display, lift = 0) {
    const { gl } = this;
    const { near, far, focus, width, height } = camera;
    gl.useProgram(program);
    gl.uniform1i(at('chunkTable'), 4);
    gl.uniformMatrix3fv(at('axes'), false, camera.axes.flat());
    gl.uniform3fv(at('eye'), camera.eye);
    const depth = [(far + near) / (near - far), ((2 * far * near) / (near - far)) * (1 + lift / focus)];
    gl.uniform4f(at('lens'), (2 * focus) / width, (2 * focus) / height, ...depth);
    gl.uniform1f(at('explode'), display.explode);
    gl.uniform4f(at('cutPlane'), ...display.cut.axis, display.cut.level);
    return at;
  }

  useLook(at, look) {
    const { gl } = this;
    const textures = look.maps.map((map) => this.textures.get(map?.texture));
    look.maps.forEach((map, slot) => {
      gl.activeTexture(gl.TEXTURE0 + slot);
      gl.bindTexture(gl.TEXTURE_2D, textures[slot] ?? this.white);
      gl.uniform1i(at(`map${slot}`), slot);
      this.feed(4 + slot, this.uvSets.get(map?.set), 2);
    });
    gl.uniformMatrix3x2fv(at('uvTransforms'), false, look.maps.flatMap((map) => map?.transform ?? [0, 0, 0, 0, 0, 0]));
    gl.uniform4f(at('colour'), ...look.colour, look.alpha);
    gl.uniform3fv(at('emission'), look.emission);
    for (const name of ['metallic', 'roughness', 'cover', 'blended', 'glassy'])
      gl.uniform1f(at(name), look[name]);
    gl.uniform1f(at('cutoff'), leastAlpha(look));
    gl.uniform1f(at('normalScale'), textures[2] ? look.normalScale : 0);
  }

  drawBatch(at, batch, flat, depthOnly) {
    const { gl } = this;
    const look = flat ? PLAIN_LOOK : batch.look;
    this.useLook(at, look);
    gl.uniform1f(at('flatShade'), flat && (batch.interior ? this.model.scene.interiorShade : 1));
    gl.depthMask(depthOnly || !look.glassy);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, batch.buffer);
    gl.drawElements(gl.TRIANGLES, batch.count, gl.UNSIGNED_INT, 4 * batch.first);
  }

  /**
   * A fan over a section's edges covers each point of the solid more often forwards than backwards, which the stencil
   * counts. Sections are parallel, so they are drawn first and from back to front, and overlaps never flicker.
   */
  drawSections(at, camera, display) {
    const { gl, model } = this;
    const { axis, sections } = display.cut;
    const nearness = ({ chunk }) => display.explode * dot(triple(model.centres, chunk), axis);
    const facing = sections
      .filter((section) => dot(camera.eye, axis) > display.cut.level + nearness(section))
      .sort((a, b) => nearness(a) - nearness(b) || b.chunk - a.chunk || b.chip - a.chip);
    const fans = facing.map(({ outline }) => outline.flatMap((edge) => [outline[0][0], ...edge]));
    [3, 0, 0, 0].forEach((width, location) => this.feed(location, width && this.sectionPoints, width));
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(fans.flat(2)), gl.DYNAMIC_DRAW);
    gl.vertexAttrib3fv(2, axis);
    this.useLook(at, PLAIN_LOOK);
    gl.uniform1f(at('flatShade'), 0);
    gl.uniform4f(at('cutPlane'), 0, 0, 0, 1);
    const { hatchPixels, hatchShade } = model.scene.section;
    gl.uniform3f(at('hatch'), hatchPixels, hatchShade, devicePixelRatio);
    gl.enable(gl.STENCIL_TEST);
    gl.disable(gl.CULL_FACE);
    gl.depthFunc(gl.ALWAYS);
    let first = 0;
    facing.forEach((section, i) => {
      gl.vertexAttrib1f(1, section.chunk);
      gl.uniform4f(at('colour'), ...display.sectionColour(section), 1);
      gl.stencilFunc(gl.NEVER, 0, 255);
      gl.stencilOpSeparate(gl.FRONT, gl.INCR_WRAP, gl.KEEP, gl.KEEP);
      gl.stencilOpSeparate(gl.BACK, gl.DECR_WRAP, gl.KEEP, gl.KEEP);
      gl.drawArrays(gl.TRIANGLES, first, fans[i].length);
      gl.stencilFunc(gl.NOTEQUAL, 0, 255);
      gl.stencilOp(gl.KEEP, gl.ZERO, gl.ZERO);
      gl.drawArrays(gl.TRIANGLES, first, fans[i].length);
      first += fans[i].length;
    });
    gl.disable(gl.STENCIL_TEST);
  }

  /** Where chunks hide it, fainter with distance; then in full where they do not. */
  drawOverlay(at, overlay) {
    const { gl } = this;
    [3, 1, 0, 0, 0, 0, 0, 0].forEach((width, location) => this.feed(location, overlay.buffers[location], width));
    gl.uniform3fv(at('colour'), overlay.colour);
    for (const [test, hiddenAlpha] of [[gl.GREATER, overlay.hiddenAlpha], [gl.LEQUAL, 0]]) {
      gl.depthFunc(test);
      gl.uniform1f(at('hiddenAlpha'), hiddenAlpha);
      gl.drawArrays(gl.LINES, 0, overlay.chunks.length);
    }
  }

  draw(camera, display) {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    // A hull's edges lie on its chunk's faces. With no lines to draw, an offset would only let buried faces through.
    const offset = display.overlays.length > 0 ? 1 : 0;
    gl.polygonOffset(offset, offset);
    gl.activeTexture(gl.TEXTURE4);
    gl.bindTexture(gl.TEXTURE_2D, this.chunkTable);
    this.fillChunkTable(display);

    // Faces overshoot the cut by up to two pixels, and buried ones must not show through the sections.
    const at = this.use(this.chunkProgram, camera, display, 3);
    gl.uniform3fv(at('sunDirection'), camera.sun);
    gl.uniform1f(at('brightness'), display.brightness);
    gl.uniform1f(at('pixelWidth'), camera.distance / camera.focus / devicePixelRatio);
    this.drawSections(at, camera, display);

    this.use(this.chunkProgram, camera, display);
    gl.uniform3f(at('hatch'), 1, 0, 1);
    gl.enable(gl.CULL_FACE);
    gl.depthFunc(gl.LESS);
    this.feedVertices(at, display);
    const [opaque, clear] = this.batchesFor(camera, display);
    for (const batch of opaque) this.drawBatch(at, batch, display.flat, false);
    if (clear.length > 0)
      this.layers.draw(at, (depthOnly) => clear.forEach((batch) => this.drawBatch(at, batch, false, depthOnly)));

    gl.depthMask(false);
    const overlayAt = this.use(this.overlayProgram, camera, display);
    for (const overlay of this.overlays)
      if (display.overlays.includes(overlay.name)) this.drawOverlay(overlayAt, overlay);
  }
}
