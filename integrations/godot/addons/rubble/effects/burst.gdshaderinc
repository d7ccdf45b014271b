// SPDX-License-Identifier: MIT
// Reads what bursts.gd has written into an instance's transform.
#include "common.gdshaderinc"

uniform float now;

struct Burst {
	vec3 origin;
	vec3 velocity;
	float age;
	float seconds;
	float size;
	vec2 style;
	float seed;
};

Burst read_burst(mat4 numbers) {
	vec4 timing = numbers[1];
	return Burst(numbers[3].xyz, numbers[0].xyz, now - timing.x, timing.y, timing.z, numbers[2].xy, numbers[2].z);
}
