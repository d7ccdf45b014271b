// SPDX-License-Identifier: MIT

// Three numbers from 0 to 1 that depend on nothing but these two.
vec3 random3(float seed, float salt) {
	uvec3 bits = uvec3(uint(seed * 65536.0), uint(salt * 4096.0), 1u) * 747796405u + 2891336453u;
	for (int i = 0; i < 2; i++) {
		bits += bits.yzx * bits.zxy + bits.zxy;
		bits ^= bits >> 15u;
	}
	return vec3(bits & uvec3(65535u)) / 65535.0;
}

// The Compatibility renderer takes its colours in sRGB, and the others in linear light.
vec3 from_srgb(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return colour;
#else
	return pow((colour + 0.055) / 1.055, vec3(2.4));
#endif
}
