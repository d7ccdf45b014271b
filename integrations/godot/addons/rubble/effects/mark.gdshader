// SPDX-License-Identifier: MIT
// A pit with a ragged rim of broken material, or in glass a star of cracks.
shader_type spatial;
render_mode depth_draw_never, specular_disabled;

#include "common.gdshaderinc"

// In the order of substance.gd.
const int GLINTS = 2;
const int SPARKS = 3;

// The kind of bits, and a seed.
varying flat vec2 style;

void vertex() {
	style = INSTANCE_CUSTOM.xy;
	// Off the surface, and further from afar, where depth is coarser. The mesh is one mark wide.
	float width = max(length(MODEL_MATRIX[2].xyz), 0.001);
	VERTEX.z += (0.001 + 0.0002 * distance(MODEL_MATRIX[3].xyz, CAMERA_POSITION_WORLD)) / width;
}

// From 0 to 1, and straight between `count` random values round the circle.
float around(float turn, float count) {
	float place = floor(turn * count);
	float from = random3(style.y, mod(place, count) + count).x;
	return mix(from, random3(style.y, mod(place + 1.0, count) + count).x, fract(turn * count));
}

void fragment() {
	int bits = int(style.x + 0.5);
	vec2 point = UV * 2.0 - 1.0;
	float reach = length(point);
	float turn = atan(point.y, point.x + 1e-6) / TAU + 0.5;
	float ragged = bits == SPARKS ? 0.5 : 0.6 * around(turn, 7.0) + 0.4 * around(turn, 19.0);
	float rim = mix(0.35, 0.85, ragged);
	float pit = 1.0 - smoothstep(0.13, 0.3, reach * mix(1.2, 0.8, ragged));
	float inside = 1.0 - smoothstep(rim - 0.06, rim, reach);

	vec3 broken = mix(COLOR.rgb, vec3(0.85), bits == SPARKS ? 0.5 : 0.15) * mix(0.55, 1.05, reach / rim);
	vec3 colour = mix(COLOR.rgb * 0.35, broken * mix(0.8, 1.1, around(turn, 11.0)), inside);
	ALPHA = max(inside, 0.35 * (1.0 - smoothstep(0.5, 1.0, reach)));
	if (bits == GLINTS) {
		float ray = abs(fract(turn * 11.0 + around(turn, 5.0)) - 0.5) * reach;
		float cracks = (1.0 - smoothstep(0.005, 0.025, ray)) * (1.0 - smoothstep(rim * 0.7, rim + 0.15, reach));
		ALPHA = 0.85 * max(cracks, 1.0 - smoothstep(0.1, 0.35 * rim + 0.1, reach));
		colour = mix(COLOR.rgb, vec3(1.0), 0.8);
		pit = 1.0 - smoothstep(0.04, 0.08, reach);
	}
	ALBEDO = from_srgb(clamp(mix(colour, COLOR.rgb * 0.1, pit), 0.0, 1.0));
	ROUGHNESS = 1.0;
}
