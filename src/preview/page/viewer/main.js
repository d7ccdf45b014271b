// SPDX-License-Identifier: MIT
function start() {
  const [tables, scene] = ['tables', 'scene'].map((id) => JSON.parse(byId(id).textContent));
  const model = new Model(tables, scene);
  const camera = new Camera(scene.start);
  const canvas = byId('view');
  const display = new Display(model);
  let cutAxis;
  let view;
  let frame;

  function aim() {
    // The view widens only past the first setting, so that the slider moves the chunks and not the camera.
    camera.aim(model.reach(Math.max(display.explode, scene.start.explode)), canvas.clientWidth, canvas.clientHeight);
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
    const cutAway = byId('cut').valueAsNumber;
    // The cut faces the camera as it was when the slider left 0, so that one can then turn it round.
    if (!cutAxis || !display.cutAway) cutAxis = viewAxes(camera.yaw, camera.pitch)[2];
    display.arrange(byId('explode').valueAsNumber, cutAway, cutAxis);
    display.scheme = byId('colour').value;
    display.anchors = byId('anchors').checked;
    display.overlays = model.overlays.map((overlay) => overlay.name).filter((name) => byId(name).checked);
    canvas.parentElement.classList.toggle('dim', display.overlays.length > 0);
    showLegend(scene.schemes[display.scheme].legend);
    redraw();
  }

  function pick(x, y) {
    aim();
    display.hit = display.pick(camera.eye, camera.ray(x, y), view instanceof GlView);
    showHit(tables, display.hit);
    if (display.hit) revealHit();
    redraw();
  }

  function loadImage(url, index) {
    const { name, path } = tables.images[index];
    const tell = (what) => showNotice(`The texture “${path ?? name}” ${what}.`);
    if (!url) return tell('could not be read when this page was made');
    const image = new Image();
    image.onerror = () => tell('is damaged, too large, or of a kind that this browser cannot show');
    image.onload = () => {
      display.textures.images.set(index, image);
      if (view instanceof GlView) {
        const sides = [image.width, image.height].map((side) => Math.min(side, view.longestSide));
        const fits = Math.max(image.width, image.height) <= view.longestSide;
        if (!fits) tell(`is too large for this browser, and is shown at ${sides.join(' × ')}`);
        if (!view.addImage(index, fits ? image : canvasOf(image, ...sides)))
          tell('does not fit in graphics memory, and is left out');
      }
      redraw();
    };
    image.src = url;
  }

  function openView() {
    // The drawing buffer is kept, so that the browser's "save image" gets what is on show.
    const gl = canvas.getContext('webgl2', { preserveDrawingBuffer: true });
    view = gl ? new GlView(gl, model) : new FlatView(canvas.getContext('2d'), model);
    byId('notices').replaceChildren();
    if (!gl) showNotice('WebGL 2 is off in this browser, so each triangle has one colour.');
    scene.images.forEach((url, index) => url !== null && loadImage(url, index));
    redraw();
  }

  byId('explode').max = Math.max(2, scene.start.explode);
  byId('explode').value = scene.start.explode;
  byId('cut').value = scene.start.cutAway;
  byId('colour').value = scene.start.scheme;
  for (const control of document.querySelectorAll('input, select'))
    for (const type of ['input', 'change']) control.addEventListener(type, readControls);
  byId('reset').addEventListener('click', () => {
    camera.reset();
    redraw();
  });
  addEventListener('resize', redraw);
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault();
    showNotice('The browser stopped drawing, perhaps for lack of graphics memory. Reload the page if this stays.');
  });
  canvas.addEventListener('webglcontextrestored', openView);
  steer(canvas, camera, redraw, pick);

  showSummary(model);
  showHit(tables, null);
  readControls();
  openView();
  draw();
}

start();
