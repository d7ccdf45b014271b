// SPDX-License-Identifier: MIT
// Tumbling tetrahedra. A burst's style is its kind of bits, and the share of them that it shows.
shader_type spatial;
render_mode skip_vertex_transform;

#include "burst.gdshaderinc"

// In the order of substance.gd.
const int SPLINTERS = 1;
const int GLINTS = 2;
const int SPARKS = 3;
const vec3 SHAPES[4] = {vec3(1.0, 0.8, 0.7), vec3(3.6, 0.4, 0.25), vec3(1.5, 1.0, 0.08), vec3(0.3)};

uniform vec3 gravity;

varying float glow;
varying float roughness;

vec3 turned(vec3 vector, vec3 axis, float angle) {
	return mix(axis * dot(axis, vector), vector, cos(angle)) + cross(axis, vector) * sin(angle);
}

void vertex() {
	Burst burst = read_burst(MODEL_MATRIX);
	int bits = int(burst.style.x + 0.5);
	vec3 way = random3(burst.seed, UV.x) * 2.0 - 1.0;
	vec3 luck = random3(burst.seed, UV.x + 1.0);
	vec3 axis = normalize(random3(burst.seed, UV.x + 2.0) - 0.499);
	float left = 1.0 - burst.age / (burst.seconds * mix(0.6, 1.0, luck.x));
	vec3 velocity = burst.velocity * mix(0.3, 1.3, luck.y) + way * (1.6 + burst.size) * (bits == SPARKS ? 1.7 : 1.0);
	vec3 centre = burst.origin + way * burst.size * 0.5 + (velocity + gravity * burst.age * 0.5) * burst.age;

	// Most are small, and a few large.
	float size = (0.011 + 0.045 * min(burst.size, 0.8)) * mix(0.35, 1.0, luck.z * luck.z);
	size *= UV.x < burst.style.y ? smoothstep(0.0, 0.25, left) : 0.0;
	float angle = luck.x * TAU + burst.age * mix(6.0, 18.0, luck.y);
	vec3 offset = turned(VERTEX * SHAPES[bits], axis, angle) * size;
	vec3 normal = turned(normalize(NORMAL / SHAPES[bits]), axis, angle);
	if (bits == SPARKS) {
		offset += (velocity + gravity * burst.age) * VERTEX.x * min(size, 0.01);
	}
	VERTEX = (VIEW_MATRIX * vec4(centre + offset, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * normal;

	vec3 colour = COLOR.rgb * mix(0.7, 1.1, luck.y);
	glow = 0.0;
	roughness = 0.9;
	if (bits == GLINTS) {
		// A flake flashes as it turns its face to the eye.
		colour = mix(colour, vec3(1.0), 0.45);
		glow = 1.5 * pow(abs(dot(NORMAL, normalize(VERTEX))), 12.0);
		roughness = 0.15;
	} else if (bits == SPARKS) {
		colour = mix(vec3(1.0, 0.35, 0.05), vec3(1.0, 0.85, 0.5), clamp(left, 0.0, 1.0));
		glow = 2.0;
	}
	COLOR.rgb = from_srgb(min(colour, vec3(1.0)));
}

void fragment() {
	ALBEDO = COLOR.rgb;
	EMISSION = COLOR.rgb * glow;
	ROUGHNESS = roughness;
}
