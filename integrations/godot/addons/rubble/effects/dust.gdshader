// SPDX-License-Identifier: MIT
// Billows that face the camera. They burst out, are stopped by the air, and swell as they thin.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled;

#include "burst.gdshaderinc"

const float THICKNESS = 0.6;
// The share of a light that dust sends towards the eye, from whichever side it comes.
const float SCATTERING = 0.85;

uniform sampler2D noise : filter_linear_mipmap, repeat_enable;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
// The Compatibility renderer adds a light that has shadows in a pass of its own, in which billows that overlap would
// sum to a glare. So there the directional lights come from dust.gd.
uniform vec3 sunlight;

varying vec2 corner;
varying float radius;

void vertex() {
	Burst burst = read_burst(MODEL_MATRIX);
	vec3 way = random3(burst.seed, UV.x) * 2.0 - 1.0;
	vec3 luck = random3(burst.seed, UV.x + 1.0);
	float spent = clamp(burst.age / (burst.seconds * mix(0.65, 1.0, luck.x)), 0.0, 1.0);
	float out_share = 1.0 - exp(-burst.age * 9.0 / (1.0 + burst.size));
	vec3 spread = way * vec3(0.42, 0.25, 0.42) * burst.size * (0.25 + 0.75 * out_share + 0.5 * spent);
	vec3 centre = burst.origin + spread + burst.velocity * (0.04 + 0.4 * UV.x) * out_share;
	centre.y += 0.15 * burst.size * spent;
	radius = burst.size * mix(0.35, 0.55, luck.y) * (0.3 + 0.7 * out_share + 0.5 * spent);

	vec3 seen = (VIEW_MATRIX * vec4(centre, 1.0)).xyz;
	// Billows that would fill the screen are dropped, which bounds the cost and lets the player see.
	float nearness = smoothstep(0.8, 2.0, length(seen) / radius);
	COLOR.a *= THICKNESS * smoothstep(-0.02, 0.03, spent) * pow(1.0 - spent, 1.6) * nearness;
	COLOR.rgb = from_srgb(COLOR.rgb * mix(0.88, 1.05, luck.z));
	corner = VERTEX.xy;
	float angle = luck.z * TAU + way.x * spent;
	UV = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * corner * 0.22 + luck.xy;
	VERTEX = seen + vec3(corner, 0.0) * (COLOR.a > 0.004 ? radius : 0.0);
	NORMAL = normalize(VIEW_MATRIX[1].xyz + vec3(0.0, 0.0, 1.1));
}

void fragment() {
	float lumps = texture(noise, UV).r;
	float body = 1.0 - min(dot(corner, corner), 1.0);
	float depth = texture(scene_depth, SCREEN_UV).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, depth, 1.0);
	float clearance = smoothstep(0.0, 0.5 * radius, VERTEX.z - behind.z / behind.w);
	ALPHA = min(COLOR.a * smoothstep(0.0, 0.9, body * (0.25 + 1.1 * lumps)) * clearance, 1.0);
	ALBEDO = COLOR.rgb * (0.82 + 0.2 * lumps + 0.12 * corner.y);
	ROUGHNESS = 1.0;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	EMISSION = ALBEDO * pow(sunlight * SCATTERING, vec3(1.0 / 2.2));
#endif
}

void light() {
	float share = SCATTERING;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	share = LIGHT_IS_DIRECTIONAL ? 0.0 : share;
#endif
	// Light is scattered into the shade too, so a shadow has no hard edge in dust.
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * share * (LIGHT_IS_DIRECTIONAL ? mix(0.45, 1.0, ATTENUATION) : ATTENUATION);
}
