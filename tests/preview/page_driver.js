// Runs after the viewer's own script. It works the page through its events alone, and leaves what it saw as JSON.
{
  const seen = { errors: [] };
  addEventListener('error', (event) => seen.errors.push(event.message));
  addEventListener('securitypolicyviolation', (event) => seen.errors.push(event.blockedURI));
  const routine = document.currentScript.id;
  let pending = null;
  window.requestAnimationFrame = (callback) => (pending = callback, 0);

  const find = (id) => document.getElementById(id);
  const canvas = find('view');

  function snapshot() {
    pending?.();
    pending = null;
    const { width, height } = canvas;
    const copy = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    return copy.getImageData(0, 0, width, height);
  }

  /** How many pixels an action changes. */
  function changedBy(action) {
    const pixels = () => new Uint32Array(snapshot().data.buffer);
    const before = pixels();
    action();
    return pixels().reduce((count, pixel, i) => count + (pixel !== before[i]), 0);
  }

  function choose(id, value) {
    find(id).value = value;
    find(id).dispatchEvent(new Event('input'));
  }

  /** Places are in widths of a cube's front, from the middle of the view. */
  function place(right, down) {
    const cube = 0.34 * Math.min(canvas.width, canvas.height);
    return [Math.round(canvas.width / 2 + right * cube), Math.round(canvas.height / 2 + down * cube)];
  }

  function drag(from, to, pointerType = 'mouse') {
    const send = (type, [clientX, clientY]) =>
      canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerType, bubbles: true }));
    send('pointerdown', from);
    for (const type of ['pointermove', 'pointerup']) send(type, to);
  }

  function clickAt(right, down) {
    drag(place(right, down), place(right, down));
    const names = [...find('details').querySelectorAll('dt')];
    const facts = names.map((name) => [name.textContent, name.nextSibling.textContent]);
    const row = JSON.parse(find('details').querySelector('pre')?.textContent ?? null);
    return { title: find('details').firstChild.textContent, row, ...Object.fromEntries(facts) };
  }

  function hueAt(right, down) {
    const [x, y] = place(right, down);
    const { data, width } = snapshot();
    return [...'rgb'].filter((_, channel) => data[4 * (y * width + x) + channel] > 150).join('');
  }

  const press = (key, shiftKey) => canvas.dispatchEvent(new KeyboardEvent('keydown', { key, shiftKey, bubbles: true }));
  const isPicked = () => find('details').querySelector('h2') !== null;
  const channels = (css) => css.match(/[\d.]+/g).map(Number);

  function driveLook() {
    seen.text = document.body.innerText;
    seen.caption = find('caption').innerText;
    const keys = [...find('legend').children];
    seen.legend = Object.fromEntries(keys.map((key) => [key.innerText, channels(key.firstChild.style.background)]));
  }

  function driveUnpick() {
    seen.picked = {};
    const after = (step, action) => (action(), (seen.picked[step] = isPicked()));
    seen.pixelsLeftChanged = changedBy(() => {
      after('at first', () => clickAt(0, 0));
      find('explode').focus();
      after('after Escape', () => press('Escape', false));
      clickAt(0, 0);
      after('half cut', () => choose('cut', 0.15));
      after('cut away', () => choose('cut', 0.5));
      after('back again', () => choose('cut', 0));
    });
  }

  /** For a brown cube with a blue cavity, half cut away. */
  function driveSection() {
    const bands = () => {
      const { data, width, height } = snapshot();
      const line = Array.from({ length: width }, (_, x) => data.subarray(4 * ((height >> 1) * width + x)));
      const names = line.map(([red, green, blue, alpha]) =>
        alpha < 255 ? 'clear' : blue > red + 100 ? 'blue' : red > green && green > blue ? 'brown' : 'edge');
      return names.filter((name) => name !== 'edge').filter((name, x, all) => name !== all[x - 1]);
    };
    seen.across = bands();
    seen.cavity = clickAt(0, 0);
    seen.wall = clickAt(0.6, 0);
    press('Escape', false);
    choose('cut', 0.85);
    seen.acrossTheBackWall = bands();
    drag([10, 10], [460, 10]);
    seen.fromBehind = clickAt(0.1, 0.2);
  }

  function driveSlip() {
    const [x, y] = place(0, 0);
    seen.movedByASlip = changedBy(() => (drag([x, y], [x + 14, y], 'touch'), press('Escape', false)));
    seen.picks = {};
    for (const [pointer, pixels] of [['touch', 14], ['touch', 30], ['mouse', 3], ['mouse', 14]]) {
      drag([x, y], [x, y + pixels], pointer);
      seen.picks[`${pointer} ${pixels}`] = isPicked();
      press('Escape', false);
    }
    const { color, backgroundColor } = getComputedStyle(find('help'));
    const luminance = (css) => 0.05 + (channels(css)[1] / 255) ** 2.2;
    seen.helpBacking = backgroundColor;
    seen.helpContrast = luminance(color) / luminance(backgroundColor);
  }

  /** For cubes that stand one behind the other. */
  function driveStack() {
    seen.anchors = changedBy(() => find('anchors').click());
    seen.picks = [clickAt(-0.2, -0.2).title, clickAt(0.2, 0.2).title];
    choose('cut', 0.5);
    seen.picks.push(clickAt(0.2, 0.2).title);
  }

  /** For three cubes, of which the middle one is two chips. */
  function driveChips() {
    seen.summary = find('summary').textContent;
    seen.left = clickAt(-0.2, 0.1);
    seen.withoutChips = clickAt(-1.1, 0.1);
    const shaded = () => (press('Escape', false), choose('colour', 'chunk'), changedBy(() => choose('colour', 'chip')));
    seen.shaded = shaded();
    choose('cut', 0.5);
    seen.rightSection = clickAt(0.2, 0.1);
    seen.shadedSection = shaded();
    choose('cut', 0);
    seen.middle = [0, 1, 0].map((share) => {
      choose('explode-chips', share);
      const [x, y] = place(0.03, 0.1);
      const { data, width } = snapshot();
      clickAt(0.03, 0.1);
      return [data[4 * (y * width + x) + 3], isPicked()];
    });
  }

  function drivePanes() {
    const bluePixels = () => snapshot().data.filter((red, i, data) => i % 4 === 0 && data[i + 2] > red + 100).length;
    seen.blueFromTheFront = bluePixels();
    drag([10, 10], [460, 10]);
    seen.blueFromBehind = bluePixels();
  }

  /** Alpha alone, in which each face that is drawn leaves its mark. */
  function drivePixels() {
    const alphas = () => Array.from(snapshot().data.filter((_, i) => i % 4 === 3));
    seen.width = canvas.width;
    seen.assembled = alphas();
    choose('explode', 1e-6);
    seen.parted = alphas();
  }

  function driveTap() {
    choose('colour', 'load'); // Its legend pushes the answer down.
    clickAt(0, 0);
    const isInView = (element) => {
      const { left, bottom } = element.getBoundingClientRect();
      return document.elementFromPoint(left + 2, bottom - 2) === element;
    };
    const firstLines = [...find('details').querySelectorAll('h2, dt')].slice(0, 4);
    seen.inView = firstLines.filter(isInView).map((element) => element.textContent);
  }

  function driveKeys() {
    const pickByKey = () => (press('Enter', false), find('details').firstChild.textContent);
    seen.underTheRing = [pickByKey()];
    seen.helpForKeys = find('help').innerText;
    const [ring, view] = [find('sight'), canvas].map((element) => element.getBoundingClientRect());
    seen.ringOffCentre = [['left', 'right'], ['top', 'bottom']].map(([low, high]) =>
      Math.round((ring[low] + ring[high] - view[low] - view[high]) / 4));
    choose('colour', 'chunk');
    seen.huesBesideThePick = [-1, 0, 1].map((right) => hueAt(right, 0));
    choose('colour', 'material');
    for (let step = 0; step < 9; step++) press('ArrowLeft', true);
    seen.underTheRing.push(pickByKey());
    find('reset').click();
  }

  function driveRow() {
    seen.name = find('name').textContent;
    seen.elements = document.querySelectorAll('img, b').length;
    seen.quarters = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(([x, y]) => hueAt(x / 4, y / 4)).join(' ');
    driveKeys();
    seen.clicks = [clickAt(-1.1, -0.3), clickAt(1.2, 0.3), clickAt(0, 1.2)];

    seen.changed = { nothing: changedBy(() => {}) };
    for (const id of ['colliders', 'bonds', 'anchors']) {
      seen.changed[id] = changedBy(() => find(id).click());
      find(id).click();
    }
    seen.legends = {};
    seen.captions = {};
    for (const scheme of ['chunk', 'cluster', 'mass', 'load', 'group', 'collider', 'material']) {
      seen.changed[scheme] = changedBy(() => choose('colour', scheme));
      seen.captions[scheme] = find('caption').innerText;
      seen.legends[scheme] = [...find('legend').children].map((item) => item.textContent);
    }
    seen.changed.explode = changedBy(() => choose('explode', 1));
    seen.changed.zoom = changedBy(() => canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: 100 })));
    seen.changed.key = changedBy(() => press('ArrowUp', false));
    seen.changed.pan = changedBy(() => press('ArrowLeft', true));
    find('reset').click();
    seen.changed.orbit = changedBy(() => drag([10, 10], [235, 10]));
    seen.fromTheSide = clickAt(0, 0);
    seen.changed.cut = changedBy(() => choose('cut', 0.5));
    seen.cutOpen = clickAt(0, 0).title;
  }

  addEventListener('load', () => {
    try {
      dispatchEvent(new Event('resize')); // A frame asked for before this script ran may still be waiting.
      seen.notices = find('notices').textContent;
      seen.help = find('help').innerText;
      ({
        row: driveRow, stack: driveStack, panes: drivePanes, pixels: drivePixels, tap: driveTap, look: driveLook,
        unpick: driveUnpick, section: driveSection, slip: driveSlip, chips: driveChips,
      })[routine]();
      const glError = canvas.getContext('webgl2')?.getError();
      if (glError) seen.errors.push(`WebGL error ${glError}`);
    } catch (error) {
      seen.errors.push(error.stack);
    }
    // The test reads the dumped page, in which these characters would become entities.
    const escape = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`;
    document.body.textContent = `SEEN${JSON.stringify(seen).replace(/[<>&\u00a0]/g, escape)}`;
  });
}
