// SPDX-License-Identifier: MIT
// A chunk has three texels in `chunkTable`: its centre, its colour, and its mark.
const CHUNK_TABLE_WIDTH = 1024;

const PLACE_VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in float chunk;
uniform highp sampler2D chunkTable;
uniform mat3 axes;
uniform vec3 eye;
uniform vec4 lens, cutPlane;
uniform float explode;
centroid out float beyond;

vec4 chunkField(int field) {
  int at = 3 * int(chunk) + field;
  return texelFetch(chunkTable, ivec2(at % ${CHUNK_TABLE_WIDTH}, at / ${CHUNK_TABLE_WIDTH}), 0);
}

vec3 place() {
  vec3 point = chunkField(0).xyz * (1.0 + explode) + position;
  beyond = dot(chunkField(0).xyz + position, cutPlane.xyz) - cutPlane.w;
  vec3 seen = (point - eye) * axes;
  gl_Position = vec4(seen.xy * lens.xy, seen.z * lens.z + lens.w, -seen.z);
  return point;
}`;

const OVERLAY_SHADERS = [`${PLACE_VERTEX}
uniform float hiddenAlpha;
out float alpha;
void main() {
  float nearness = dot(place(), axes[2]) / (1.0 + explode);
  alpha = hiddenAlpha > 0.0 ? hiddenAlpha * clamp(0.75 + 1.5 * nearness, 0.25, 1.0) : 1.0;
}`, `#version 300 es
precision highp float;
in float alpha;
centroid in float beyond;
uniform vec3 colour;
out vec4 result;
void main() {
  if (beyond > 0.0) discard;
  result = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0) * alpha;
}`];

// The maps are, in order: colour, metal and roughness, normal, emission.
const CHUNK_SHADERS = [`${PLACE_VERTEX}
layout(location = 2) in vec3 vertexNormal;
layout(location = 3) in vec4 vertexColour;
${[0, 1, 2, 3].map((map) => `layout(location = ${4 + map}) in vec2 vertexUv${map};`).join('\n')}
uniform mat3x2 uvTransforms[4];
uniform float flatShade;
uniform bool byChip;
out vec3 point, smoothNormal;
out vec4 tint;
out vec2 uv0, uv1, uv2, uv3;
out vec4 mark;
void main() {
  point = place();
  smoothNormal = vertexNormal;
  tint = flatShade > 0.0 ? vec4((byChip ? vertexColour : chunkField(1)).rgb * flatShade, 1.0) : vertexColour;
  mark = chunkField(2);
  ${[0, 1, 2, 3].map((map) => `uv${map} = uvTransforms[${map}] * vec3(vertexUv${map}, 1.0);`).join('\n')}
}`, `#version 300 es
precision highp float;
in vec3 point, smoothNormal;
in vec4 tint;
in vec2 uv0, uv1, uv2, uv3;
in vec4 mark;
centroid in float beyond;
uniform float pixelWidth;
uniform vec3 hatch; // The lines' spacing in CSS pixels, how dark they are, and the pixel ratio.
uniform sampler2D map0, map1, map2, map3;
uniform highp sampler2D nearLayer, farLayer;
uniform bool hasNearLayer, hasFarLayer, depthOnly;
uniform vec3 eye, sunDirection, emission;
uniform vec4 colour;
uniform float metallic, roughness, cutoff, cover, normalScale, blended, glassy, brightness;
out vec4 result;

const vec3 SUN = vec3(1.05, 0.97, 0.85), SKY = vec3(0.62, 0.66, 0.74), GROUND = vec3(0.34, 0.32, 0.30);

vec3 surroundings(vec3 direction) { return 0.8 * mix(GROUND, SKY, direction.y * 0.5 + 0.5); }
vec3 direction(vec3 v) { return v / max(length(v), 1e-30); }

// The margin is far above a depth's rounding, and far below a pane's thickness.
bool isBehind(highp sampler2D layer) { return gl_FragCoord.z > texelFetch(layer, ivec2(gl_FragCoord.xy), 0).r + 2e-6; }

float hatching() {
  float along = (gl_FragCoord.x - gl_FragCoord.y) / hatch.z, fromLine = abs(along - hatch.x * round(along / hatch.x));
  return 1.0 - hatch.y * clamp(1.5 - fromLine, 0.0, 1.0);
}

vec3 bumped(vec3 normal) {
  vec3 across = dFdx(point), along = dFdy(point);
  vec2 a = dFdx(uv2), b = dFdy(uv2);
  float turn = sign(a.x * b.y - a.y * b.x);
  vec3 right = direction(across * b.y - along * a.y) * turn, down = direction(along * a.x - across * b.x) * turn;
  vec3 bump = texture(map2, uv2).xyz * 2.0 - 1.0;
  return direction((right * bump.x - down * bump.y) * normalScale + normal * bump.z);
}

void main() {
  vec4 texel = texture(map0, uv0);
  vec4 base = colour * tint * vec4(pow(texel.rgb, vec3(2.2)), texel.a);
  vec3 metalRough = texture(map1, uv1).rgb, glow = emission * pow(texture(map3, uv3).rgb, vec3(2.2));
  vec3 normal = bumped(direction(smoothNormal)), toEye = normalize(eye - point);
  // A pixel that is partly left stays whole, or a crack would show between the skin and the section.
  // The limit is for faces that are seen edge on.
  if (beyond > min(fwidth(beyond), 2.0 * pixelWidth)) discard;
  if (base.a < cutoff || (hasNearLayer && !isBehind(nearLayer)) || (hasFarLayer && isBehind(farLayer))) discard;
  result = vec4(0.0);
  if (depthOnly) return;

  float metal = metallic * metalRough.b, rough = roughness * metalRough.g, gloss = 1.0 - rough;
  float facing = clamp(dot(normal, toEye), 0.0, 1.0), edge = (1.0 - facing) * (1.0 - facing);
  float sun = max(dot(normal, sunDirection), 0.0);
  vec3 diffuse = SUN * sun + surroundings(normal) + 0.12 * facing;
  vec3 halfway = normalize(toEye + sunDirection);
  float width = max(rough * rough, 0.04), aligned = max(dot(normal, halfway), 0.0);
  float spread = width / (aligned * aligned * (width * width - 1.0) + 1.0) / (2.0 * max(dot(toEye, halfway), 0.3));
  vec3 mirrored = surroundings(reflect(-toEye, normal)) + SUN * sun * spread * spread;
  vec3 reflectance = mix(vec3(0.04 + 0.96 * edge * edge * gloss * gloss), base.rgb, metal);
  vec3 albedo = mix(base.rgb, 0.35 * base.rgb * base.rgb, glassy);
  vec3 light = albedo * diffuse * (1.0 - metal) + reflectance * mix(mirrored, diffuse, rough * metal) + glow;

  light = mix(light * brightness, mark.rgb * diffuse, mark.a) * hatching();
  float peak = max(light.r, max(light.g, light.b));
  if (peak > 0.75) light *= (1.0 - 0.0625 / (peak - 0.5)) / peak;
  float alpha = mix(1.0, base.a, blended) * cover;
  alpha = max(mix(alpha, 1.0, glassy * (0.25 + 0.5 * edge)), mark.a);
  result = vec4(pow(max(light, 0.0), vec3(1.0 / 2.2)), 1.0) * alpha;
}`];
