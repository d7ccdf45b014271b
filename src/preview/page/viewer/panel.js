// SPDX-License-Identifier: MIT
const byId = (id) => document.getElementById(id);

/** Strings become text nodes, so a name is never read as markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const amount = (value) => value.toLocaleString('en', { maximumSignificantDigits: 4 });
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const facts = (pairs) =>
  element('dl', ...pairs.flatMap(([name, value]) => [element('dt', name), element('dd', value)]));

function showSummary({ tables, corners }) {
  const mass = tables.chunks.reduce((sum, chunk) => sum + chunk.mass, 0);
  const name = tables.model.name || 'Model';
  document.title = `${name} · Rubble`;
  byId('name').textContent = name;
  byId('summary').textContent = [
    counted(tables.chunks.length, 'chunk'),
    ...(tables.chips.length > 0 ? [counted(tables.chips.length, 'chip')] : []),
    counted(tables.parts.length, 'part'),
    counted(corners.length / 3, 'triangle'),
    counted(tables.bonds.length, 'bond'),
    `${amount(mass)} kg`,
  ].map((figure) => figure.replace(' ', '\u00a0')).join(' · ');
}

const showNotice = (text) => byId('notices').append(element('p', text));

/** One notice for all, as a model whose folder of textures was left behind has dozens. */
function showLostTextures(names) {
  const subject = names.length === 1 ? 'A texture was' : `${names.length} textures were`;
  const list = names.map((name) => `“${name}”`).join(', ');
  showNotice(`${subject} missing or unusable when the model was baked: ${list}.`);
}

/** In a low window, as on a phone, the answer lies below the controls. Only the panel moves, not a page around it. */
function revealHit() {
  const MARGIN_PIXELS = 8;
  const panel = byId('details').parentElement;
  const [frame, title, answer] = [panel, ...byId('details').children].map((each) => each.getBoundingClientRect());
  const down = Math.max(answer.bottom + MARGIN_PIXELS - frame.bottom, 0);
  panel.scrollTop += Math.min(down, title.top - MARGIN_PIXELS - frame.top);
}

function showLegend({ caption, legend }) {
  byId('caption').textContent = caption;
  byId('legend').replaceChildren(...legend.map(([label, colour]) => {
    const swatch = element('span');
    swatch.style.background = cssColour(colour);
    return element('li', swatch, label);
  }));
}

function hitFacts(tables, row, { chip, triangle, onSection }) {
  const submesh = submeshOf(row, triangle);
  const material = tables.materials[row.ranges[submesh].material];
  const sound = tables.sounds[material.sound];
  return [
    ['Material', material.name + (material.interior ? ' (interior)' : '')],
    ['Sound', sound.name],
    ['On impact', sound.impact],
    ['On a bullet', sound.bullet],
    ['On a break', sound.break],
    ['Triangle', onSection ? 'none: this is the section' : `${triangle}, in submesh ${submesh}`],
    ['Chip', chip >= 0 && `${chip}, of ${amount(tables.chips[chip].volume)} m³`],
  ].filter(([, value]) => value);
}

function chunkFacts(tables, row) {
  const part = tables.parts[row.part];
  const [{ type }] = row.colliders;
  const points = row.colliders.reduce((sum, collider) => sum + (collider.points?.length ?? 0), 0);
  const flags = ['bullet', 'anchored', 'cosmetic', 'movable', 'unbreakable'].filter((flag) => row[flag]);
  return [
    ['Part', part.path],
    ['Mass', `${amount(row.mass)} kg`],
    ['Volume', `${amount(row.volume)} m³`],
    ['Health', `${amount(row.health)} J`],
    ['Surface', tables.surfaces[row.surface].name],
    ['Chunk sound', tables.sounds[row.sound].name],
    ...(row.chips ? [['Chips', `${row.chips.count}, from ${row.chips.first}`]] : []),
    ['Cluster', row.cluster ?? 'none'],
    ['Group', row.group ?? 'none'],
    ['Flags', flags.join(', ') || 'none'],
    ['Custom tags', Object.entries(part.tags.custom).map((tag) => tag.join('')).join(', ') || 'none'],
    ['Collider', type === 'box' ? 'box' : `${counted(row.colliders.length, 'hull')}, ${points} points`],
    ['Neighbours', row.neighbours.join(', ') || 'none'],
  ];
}

function showHit(tables, hit) {
  if (!hit) {
    const hint = element('p', 'Pick a chunk to see its material, its sound and its row.');
    return byId('details').replaceChildren(Object.assign(hint, { className: 'hint' }));
  }
  const row = tables.chunks[hit.chunk];
  const lines = Object.entries(row).map((field) => '  ' + field.map((half) => JSON.stringify(half)).join(': '));
  byId('details').replaceChildren(
    element('h2', `Chunk ${hit.chunk}`),
    facts(hitFacts(tables, row, hit)),
    element('h2', 'The whole chunk'),
    facts(chunkFacts(tables, row)),
    element('details', element('summary', 'The whole row'), element('pre', `{\n${lines.join(',\n')}\n}`)),
  );
}
