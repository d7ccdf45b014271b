// SPDX-License-Identifier: MIT
const FOCAL_LENGTH = 4; // In halves of the view's shorter side.

/** Right, up and towards the viewer. Angles are in degrees. */
function viewAxes(yaw, pitch) {
  const [turn, rise] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
  const back = [Math.sin(turn) * Math.cos(rise), Math.sin(rise), Math.cos(turn) * Math.cos(rise)];
  const right = [Math.cos(turn), 0, -Math.sin(turn)];
  return [right, cross(back, right), back];
}

class Camera {
  constructor(start) {
    this.start = start;
    this.reset();
  }

  reset() {
    Object.assign(this, { yaw: this.start.yaw, pitch: this.start.pitch, zoom: 1, target: [0, 0, 0] });
  }

  orbit(right, down) {
    this.yaw -= right * 0.4;
    this.pitch = clamp(this.pitch + down * 0.4, -90, 90);
  }

  pan(right, down) {
    const step = this.distance / this.focus;
    this.target = add(this.target, add(scale(this.axes[0], -right * step), scale(this.axes[1], down * step)));
  }

  magnify(factor) {
    this.zoom = clamp(this.zoom * factor, 0.25, 200);
  }

  /** Works out the view of a sphere of radius `reach`, on a canvas of this many CSS pixels. */
  aim(reach, width, height) {
    Object.assign(this, { width, height });
    this.axes = viewAxes(this.yaw, this.pitch);
    this.sun = viewAxes(this.yaw - 48, this.pitch / 2 + 35)[2];
    this.focus = (FOCAL_LENGTH * Math.min(width, height)) / 2;
    this.distance = (1.03 * FOCAL_LENGTH * reach) / this.zoom;
    this.eye = add(this.target, scale(this.axes[2], this.distance));
    const around = 2 * reach + size(this.target);
    this.near = Math.max(this.distance - around, this.distance / 100);
    this.far = this.distance + around;
  }

  depthOf(point) {
    return dot(this.axes[2], sub(this.eye, point));
  }

  ray(x, y) {
    const [right, up, back] = this.axes;
    return unit(sub(add(scale(right, x - this.width / 2), scale(up, this.height / 2 - y)), scale(back, this.focus)));
  }
}

/** Mouse, touch and keys. Calls `moved()` when the camera changes, and `picked(x, y)` for a click. */
function steer(canvas, camera, moved, picked) {
  // A finger rolls as it lands and lifts.
  const slipPixels = (event) => (event.pointerType === 'mouse' ? 5 : 16);
  const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  const pointers = new Map();
  let press = null; // The pointer's first event, while it may still be a click.

  const showKeys = (shown) => canvas.parentElement.classList.toggle('by-keys', shown);
  canvas.addEventListener('focus', () => showKeys(canvas.matches(':focus-visible')));
  canvas.addEventListener('blur', () => showKeys(false));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('pointerdown', (event) => {
    showKeys(false);
    press = pointers.size === 0 && event.button === 0 ? event : null;
    pointers.set(event.pointerId, event);
  });
  addEventListener('pointermove', (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    if (press && apart(event, press) <= slipPixels(press)) return;
    press = null;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      camera.magnify((apart(event, other) || 1) / (apart(last, other) || 1));
      camera.pan(right / 2, down / 2);
    } else if (event.shiftKey || event.buttons > 1) camera.pan(right, down);
    else camera.orbit(right, down);
    moved();
  });
  // The browser's own `click` allows less slip.
  for (const end of ['pointerup', 'pointercancel']) {
    addEventListener(end, (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      if (press && end === 'pointerup') picked(press.clientX - left, press.clientY - top);
      press = null;
      pointers.delete(event.pointerId);
    });
  }
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    camera.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)));
    moved();
  }, { passive: false });

  const keys = {
    ArrowLeft: (drag) => drag(-20, 0),
    ArrowRight: (drag) => drag(20, 0),
    ArrowUp: (drag) => drag(0, -20),
    ArrowDown: (drag) => drag(0, 20),
    '+': () => camera.magnify(1.2),
    '=': () => camera.magnify(1.2),
    '-': () => camera.magnify(1 / 1.2),
    Enter: () => picked(camera.width / 2, camera.height / 2),
  };
  canvas.addEventListener('keydown', (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    showKeys(true);
    keys[event.key]((right, down) => (event.shiftKey ? camera.pan(right, down) : camera.orbit(right, down)));
    moved();
  });
}
