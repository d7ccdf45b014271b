// SPDX-License-Identifier: MIT
/** For a browser without WebGL, as on many build machines and remote desktops: flat triangles, from back to front. */
class FlatView {
  constructor(context, model) {
    Object.assign(this, { context, model });
  }

  facesOf({ chunk, material, triangles }, camera, display) {
    const { model } = this;
    const centre = model.centre(chunk, display.explode);
    const look = display.flat ? PLAIN_LOOK : model.scene.looks[material];
    const shade = model.tables.materials[material].interior ? model.scene.interiorShade : 1;
    const mark = display.markOf(chunk);
    const faces = [];
    for (const triangle of triangles) {
      const points = model.cornersOf(triangle).map((corner) => add(corner, centre));
      const normal = unit(cross(sub(points[1], points[0]), sub(points[2], points[0])));
      if (dot(normal, sub(camera.eye, points[0])) <= 0) continue;
      const corners = points.map((point) => camera.project(point));
      if (corners.some((corner) => corner[2] < camera.near)) continue;
      const own = display.flat
        ? scale(triple(model.schemes.get(display.scheme), chunk), shade)
        : display.textures.colourAt(triangle, [1 / 3, 1 / 3, 1 / 3], look);
      const dimmed = scale(own, display.brightness * (look.glassy ? 0.35 : 1));
      const colour = add(scale(dimmed, 1 - mark[3]), scale(mark, mark[3]));
      const light = 0.45 + 0.1 * normal[1] + 0.85 * Math.max(dot(normal, camera.sun), 0);
      const depth = corners[0][2] + corners[1][2] + corners[2][2];
      faces.push({ corners, depth, style: cssColour(scale(colour, light), look.glassy ? 0.5 : 1) });
    }
    return faces;
  }

  drawOverlay({ points, chunks, colour }, camera, display) {
    const { context, model } = this;
    const place = (i) => camera.project(add(model.centre(chunks[i], display.explode), triple(points, i)));
    Object.assign(context, { strokeStyle: cssColour(colour, 0.5), lineWidth: 1 });
    context.beginPath();
    for (let i = 0; i < chunks.length; i += 2) {
      if (!display.present[chunks[i]] || !display.present[chunks[i + 1]]) continue;
      const [from, to] = [place(i), place(i + 1)];
      if (Math.min(from[2], to[2]) < camera.near) continue;
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
    }
    context.stroke();
  }

  draw(camera, display) {
    const { context, model } = this;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    Object.assign(context, { lineWidth: 0.7, lineJoin: 'bevel' }); // The outline hides the seams between triangles.
    const faces = display.submeshes.flatMap((submesh) => this.facesOf(submesh, camera, display));
    for (const { corners, style } of faces.sort((a, b) => b.depth - a.depth)) {
      context.fillStyle = context.strokeStyle = style;
      context.beginPath();
      for (const [x, y] of corners) context.lineTo(x, y);
      context.closePath();
      context.fill();
      context.stroke();
    }
    for (const overlay of model.overlays)
      if (display.overlays.includes(overlay.name)) this.drawOverlay(overlay, camera, display);
  }
}
