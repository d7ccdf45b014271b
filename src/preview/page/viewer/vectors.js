// SPDX-License-Identifier: MIT
const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const scale = (a, s) => [a[0] * s, a[1] * s, a[2] * s];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const size = (a) => Math.sqrt(dot(a, a));
const unit = (a) => scale(a, 1 / (size(a) || 1));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const triple = (array, row) => [array[3 * row], array[3 * row + 1], array[3 * row + 2]];

const cssColour = (linear) => `rgb(${linear.map((value) => Math.round(255 * clamp(value, 0, 1) ** (1 / 2.2)))})`;
