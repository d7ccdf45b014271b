// SPDX-License-Identifier: MIT
function start() {
  const [tables, scene] = ['tables', 'scene'].map((id) => JSON.parse(byId(id).textContent));
  const model = new Model(tables, scene);
  showSummary(model);
  const canvas = byId('view');
  // The drawing buffer is kept, so that the browser's "save image" gets what is on show.
  const gl = canvas.getContext('webgl2', { preserveDrawingBuffer: true, stencil: true });
  if (!gl) {
    byId('notices').replaceChildren();
    return document.body.classList.add('no-webgl');
  }
  const camera = new Camera(scene.start);
  const display = new Display(model);
  let cutAxis;
  let cutShare = 0;
  let view;
  let frame;

  function aim() {
    // The view widens only past the first setting, so that the slider moves the chunks and not the camera.
    const first = scene.start.explode + scene.start.explodeChips;
    camera.aim(model.reach(Math.max(display.explode, first)), canvas.clientWidth, canvas.clientHeight);
  }

  function draw() {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    aim();
    view.draw(camera, display);
  }

  function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function readControls() {
    // The cut faces the camera as it was when the slider left 0, so that one can then turn it round.
    if (cutShare === 0) cutAxis = viewAxes(camera.yaw, camera.pitch)[2];
    cutShare = byId('cut').valueAsNumber;
    display.arrange(byId('explode').valueAsNumber, byId('explode-chips').valueAsNumber);
    display.cutAway(cutShare, cutAxis);
    if (display.hit && !display.cut.present[display.hit.chunk]) setHit(null);
    display.scheme = byId('colour').value;
    display.anchors = byId('anchors').checked;
    display.overlays = model.overlays.map((overlay) => overlay.name).filter((name) => byId(name).checked);
    canvas.parentElement.classList.toggle('dim', display.overlays.length > 0);
    showLegend(scene.schemes[display.scheme]);
    redraw();
  }

  function setHit(hit) {
    display.hit = hit;
    showHit(tables, hit);
    if (hit) revealHit();
    redraw();
  }

  function pick(x, y) {
    aim();
    setHit(display.pick(camera.eye, camera.ray(x, y)));
  }

  function loadImage(url, index) {
    const { name, path } = tables.images[index];
    const tell = (what) => showNotice(`The texture “${path ?? name}” ${what}.`);
    if (!url) return tell('could not be read when this page was made');
    const image = new Image();
    image.onerror = () => tell('is damaged, too large, or of a kind that this browser cannot show');
    image.onload = () => {
      display.textures.images.set(index, image);
      const sides = [image.width, image.height].map((side) => Math.min(side, view.longestSide));
      const fits = Math.max(image.width, image.height) <= view.longestSide;
      if (!fits) tell(`is too large for this browser, and is shown at ${sides.join(' × ')}`);
      if (!view.addImage(index, fits ? image : canvasOf(image, ...sides)))
        tell('does not fit in graphics memory, and is left out');
      redraw();
    };
    image.src = url;
  }

  function openView() {
    view = new GlView(gl, model);
    byId('notices').replaceChildren();
    if (scene.lostTextures.length > 0) showLostTextures(scene.lostTextures);
    scene.images.forEach((url, index) => url !== null && loadImage(url, index));
    redraw();
  }

  byId('explode').max = Math.max(2, scene.start.explode);
  byId('explode').value = scene.start.explode;
  byId('explode-chips').max = Math.max(1, scene.start.explodeChips);
  byId('explode-chips').value = scene.start.explodeChips;
  byId('explode-chips').parentElement.hidden = tables.chips.length === 0;
  byId('cut').value = scene.start.cutAway;
  byId('colour').value = scene.start.scheme;
  for (const control of document.querySelectorAll('input, select'))
    for (const type of ['input', 'change']) control.addEventListener(type, readControls);
  byId('reset').addEventListener('click', () => {
    camera.reset();
    redraw();
  });
  addEventListener('resize', redraw);
  addEventListener('keydown', (event) => event.key === 'Escape' && setHit(null));
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault();
    showNotice('The browser stopped drawing, perhaps for lack of graphics memory. Reload the page if this stays.');
  });
  canvas.addEventListener('webglcontextrestored', openView);
  steer(canvas, camera, redraw, pick);

  showHit(tables, null);
  readControls();
  openView();
  draw();
}

start();
