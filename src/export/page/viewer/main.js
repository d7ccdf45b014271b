// SPDX-License-Identifier: MIT
function start() {
  const [tables, scene] = ['tables', 'scene'].map((id) => JSON.parse(byId(id).textContent));
  const model = new Model(tables, scene);
  const camera = new Camera(scene.start);
  const canvas = byId('view');
  const state = { hit: null };
  let view;
  let frame;

  function aim() {
    // The view widens only past the first setting, so that the slider moves the chunks and not the camera.
    camera.aim(model.reach(Math.max(state.explode, scene.start.explode)), canvas.clientWidth, canvas.clientHeight);
  }

  function draw() {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    aim();
    view.draw(camera, state);
  }

  function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function readControls() {
    state.explode = byId('explode').valueAsNumber;
    state.scheme = byId('colour').value;
    state.shown = model.overlays.map((overlay) => overlay.name).filter((name) => byId(name).checked);
    const linesShown = byId('colliders').checked || byId('bonds').checked;
    state.brightness = linesShown ? 0.25 : 1;
    canvas.parentElement.classList.toggle('dim', linesShown);
    showLegend(scene.schemes[state.scheme].legend);
    redraw();
  }

  function pick(x, y) {
    aim();
    state.hit = model.pick(camera.eye, camera.ray(x, y), state.explode);
    showHit(tables, state.hit);
    redraw();
  }

  function openView() {
    // The drawing buffer is kept, so that the browser's "save image" gets what is on show.
    const gl = canvas.getContext('webgl2', { preserveDrawingBuffer: true });
    view = gl ? new GlView(gl, model) : new FlatView(canvas.getContext('2d'), model);
    byId('notice').hidden = Boolean(gl);
    scene.images.forEach((url, index) => {
      if (!url) return;
      const image = new Image();
      image.onload = () => {
        view.addImage(index, image);
        redraw();
      };
      image.src = url;
    });
    redraw();
  }

  byId('explode').max = Math.max(2, scene.start.explode);
  byId('explode').value = scene.start.explode;
  byId('colour').value = scene.start.scheme;
  for (const control of document.querySelectorAll('input, select'))
    for (const type of ['input', 'change']) control.addEventListener(type, readControls);
  byId('reset').addEventListener('click', () => {
    camera.reset();
    redraw();
  });
  addEventListener('resize', redraw);
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  canvas.addEventListener('webglcontextrestored', openView);
  steer(canvas, camera, redraw, pick);

  showSummary(model);
  showHit(tables, null);
  readControls();
  openView();
  draw();
}

start();
