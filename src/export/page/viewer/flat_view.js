// SPDX-License-Identifier: MIT
/** For a browser without WebGL, as on many build machines and remote desktops: flat triangles, from back to front. */
class FlatView {
  constructor(context, model) {
    Object.assign(this, { context, model, images: new Map() });
  }

  addImage(index, image) {
    const { width, height } = image;
    const context = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
    context.drawImage(image, 0, 0);
    this.images.set(index, context.getImageData(0, 0, width, height));
  }

  /** The material's colour at the middle of a triangle. */
  colourOf(triangle, look) {
    const { corners, colours, uvSets, tables } = this.model;
    const vertices = triple(corners, triangle);
    const mean = (array, width, k) => vertices.reduce((sum, vertex) => sum + array[width * vertex + k] / 3, 0);
    const colour = look.colour.map((value, k) => value * (colours ? mean(colours, 4, k) : 1));
    const [map] = look.maps;
    const image = map && uvSets.has(map.set) && this.images.get(tables.textures[map.texture].image);
    if (!image) return colour;
    const [u, v] = [0, 1].map((k) => mean(uvSets.get(map.set), 2, k));
    const [x, y] = [image.width, image.height].map((texels, k) => {
      const place = map.transform[k] * u + map.transform[2 + k] * v + map.transform[4 + k];
      return Math.floor((place - Math.floor(place)) * texels) % texels;
    });
    return colour.map((value, k) => value * (image.data[4 * (y * image.width + x) + k] / 255) ** 2.2);
  }

  facesOf(chunk, camera, state) {
    const { model } = this;
    const centre = model.centre(chunk, state.explode);
    const { row, first } = model.chunks[chunk];
    const flat = state.scheme !== 'material';
    const faces = [];
    for (const range of row.ranges) {
      const look = flat ? PLAIN_LOOK : model.scene.looks[range.material];
      const shade = model.tables.materials[range.material].interior ? model.scene.interiorShade : 1;
      for (let triangle = first + range.first; triangle < first + range.first + range.count; triangle++) {
        const points = model.cornersOf(triangle).map((corner) => add(corner, centre));
        const normal = unit(cross(sub(points[1], points[0]), sub(points[2], points[0])));
        if (dot(normal, sub(camera.eye, points[0])) <= 0) continue;
        const corners = points.map((point) => camera.project(point));
        if (corners.some((corner) => corner[2] < camera.near)) continue;
        const own = flat ? scale(triple(model.schemes.get(state.scheme), chunk), shade) : this.colourOf(triangle, look);
        const dimmed = scale(own, state.brightness * (look.glassy ? 0.35 : 1));
        const colour = chunk === state.hit?.chunk ? PICKED_COLOUR : dimmed;
        const light = 0.45 + 0.1 * normal[1] + 0.85 * Math.max(dot(normal, camera.sun), 0);
        const depth = corners[0][2] + corners[1][2] + corners[2][2];
        faces.push({ corners, depth, style: cssColour(scale(colour, light), look.glassy ? 0.5 : 1) });
      }
    }
    return faces;
  }

  drawOverlay({ points, chunks, colour, dots }, camera, state) {
    const { context, model } = this;
    const place = (i) => camera.project(add(model.centre(chunks[i], state.explode), triple(points, i)));
    context.strokeStyle = cssColour(colour, dots ? 1 : 0.5);
    context.lineWidth = dots ? 11 : 1;
    context.lineCap = dots ? 'round' : 'butt';
    context.beginPath();
    for (let i = 0; i < chunks.length; i += dots ? 1 : 2) {
      const [from, to] = [place(i), place(dots ? i : i + 1)];
      if (Math.min(from[2], to[2]) < camera.near) continue;
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0] + 0.01, to[1]); // A line of no length gets no caps.
    }
    context.stroke();
  }

  draw(camera, state) {
    const { context, model } = this;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    Object.assign(context, { lineWidth: 0.7, lineJoin: 'bevel' }); // The outline hides the seams between triangles.
    const faces = model.chunks.flatMap((_, chunk) => this.facesOf(chunk, camera, state));
    for (const { corners, style } of faces.sort((a, b) => b.depth - a.depth)) {
      context.fillStyle = context.strokeStyle = style;
      context.beginPath();
      for (const [x, y] of corners) context.lineTo(x, y);
      context.closePath();
      context.fill();
      context.stroke();
    }
    for (const overlay of model.overlays)
      if (state.shown.includes(overlay.name)) this.drawOverlay(overlay, camera, state);
  }
}
