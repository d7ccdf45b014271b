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

  /** Pixels from the top left, and the depth. */
  project(point) {
    const [x, y, z] = this.axes.map((axis) => dot(axis, sub(point, this.eye)));
    return [this.width / 2 - (this.focus * x) / z, this.height / 2 + (this.focus * y) / z, -z];
  }

  ray(x, y) {
    const [right, up, back] = this.axes;
    return unit(sub(add(scale(right, x - this.width / 2), scale(up, this.height / 2 - y)), scale(back, this.focus)));
  }
}

/** Mouse, touch and keys. Calls `moved()` when the camera changes, and `picked(x, y)` for a click. */
function steer(canvas, camera, moved, picked) {
  const CLICK_PIXELS = 5;
  const pointers = new Map();
  let travelled = 0;

  const showKeys = (shown) => canvas.parentElement.classList.toggle('by-keys', shown);
  canvas.addEventListener('focus', () => showKeys(canvas.matches(':focus-visible')));
  canvas.addEventListener('blur', () => showKeys(false));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('pointerdown', (event) => {
    showKeys(false);
    travelled = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, event);
  });
  addEventListener('pointermove', (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    travelled += Math.hypot(right, down);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const apart = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      camera.magnify(apart(event) / apart(last));
      camera.pan(right / 2, down / 2);
    } else if (event.shiftKey || event.buttons > 1) camera.pan(right, down);
    else camera.orbit(right, down);
    moved();
  });
  for (const end of ['pointerup', 'pointercancel']) addEventListener(end, (event) => pointers.delete(event.pointerId));
  canvas.addEventListener('click', (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    if (travelled < CLICK_PIXELS) picked(event.clientX - left, event.clientY - top);
    travelled = 0;
  });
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
