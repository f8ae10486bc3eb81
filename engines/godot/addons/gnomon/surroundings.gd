@tool
extends RefCounted
## Makes an Environment with a bake's sky, exposure and tone curve.

const CURVE_STEPS := 256
const REINHARD_WHITE := 1000.0  # So high that the curve is x / (1 + x).


## [param sky] is equirectangular, with -Z in its middle.
static func environment_of(sky: Image, exposure: float, tone_curve: String) -> Environment:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = PanoramaSkyMaterial.new()
	environment.sky.sky_material.panorama = ImageTexture.create_from_image(sky)
	environment.sky_rotation.y = PI
	environment.tonemap_exposure = pow(2, exposure)
	# Godot has no curve of one's own. But Reinhard's loses nothing, and a table can undo it and apply another.
	environment.tonemap_mode = Environment.TONE_MAPPER_REINHARDT
	environment.tonemap_white = REINHARD_WHITE
	var table := Image.create_empty(CURVE_STEPS, 1, false, Image.FORMAT_RGBAH)
	for step in CURVE_STEPS:
		var mapped := Color((step + 0.5) / CURVE_STEPS, 0, 0).srgb_to_linear().r
		var shown := clampf(_curve(tone_curve, mapped / (1 - mapped)), 0, 1)
		table.set_pixel(step, 0, Color(shown, shown, shown).linear_to_srgb())
	environment.adjustment_enabled = true
	environment.adjustment_color_correction = ImageTexture.create_from_image(table)
	return environment


## What each of Gnomon's curves makes of a grey.
static func _curve(name: String, x: float) -> float:
	match name:
		"filmic":
			return x * (x + 0.14) / (x * (x + 0.36) + 0.09)
		"agx":
			var t := clampf((log(x) / log(2) + 12.47393) / 16.5, 0, 1)
			return pow(maxf((((((15.5 * t - 40.14) * t + 31.96) * t - 6.868) * t + 0.4298) * t + 0.1191) * t - 0.00232, 0), 2.2)
		"neutral":
			x = x * x / 0.16 if x < 0.08 else x - 0.04
			return x if x <= 0.76 else 1 - 0.0576 / (x - 0.52)
	return x
