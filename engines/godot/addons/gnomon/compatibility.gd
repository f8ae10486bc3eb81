@tool
extends RefCounted
## The Compatibility renderer adds each light that has shadows after it has encoded sRGB, and takes any sky for sRGB.

const TYPICAL_ALBEDO := 0.5
const TYPICAL_COSINE := 0.7
const NEAR_METRES := 0.8
const FAR_METRES := 3.0


## Gives a light the colour and falloff that sum rightly with the baked light of a typical texel.
static func weaken(light: Light3D, irradiance: Image, shadowmask: Image) -> void:
	var is_sun := light is DirectionalLight3D
	var baked := _typical_light(irradiance, shadowmask if is_sun else null)
	var color := light.light_color.srgb_to_linear()
	var scale := maxf(light.light_energy * TYPICAL_COSINE, 1e-9)
	var near := _addend(baked, color * scale / (1.0 if is_sun else NEAR_METRES ** 2))
	if not is_sun:
		var far := _addend(baked, color * scale / FAR_METRES ** 2)
		var exponent := log(near.get_luminance() / far.get_luminance()) / log(FAR_METRES / NEAR_METRES)
		if not is_finite(exponent):
			return
		light.set_param(Light3D.PARAM_ATTENUATION, exponent)
		near *= NEAR_METRES ** exponent
	light.light_color = Color(near / scale, 1).linear_to_srgb()


static func encode_sky(world: WorldEnvironment) -> void:
	world.environment = world.environment.duplicate(true)
	var material := world.environment.sky.sky_material as PanoramaSkyMaterial
	if material == null:
		return
	var image: Image = material.panorama.get_image().duplicate()
	for y in image.get_height():
		for x in image.get_width():
			image.set_pixel(x, y, image.get_pixel(x, y).linear_to_srgb())
	material.panorama = ImageTexture.create_from_image(image)


## The light whose encoding, added to that of [param baked], is the encoding of the two together.
static func _addend(baked: Color, direct: Color) -> Color:
	for channel in 3:
		var before := pow(TYPICAL_ALBEDO * baked[channel], 1 / 2.4)
		var after := pow(TYPICAL_ALBEDO * (baked[channel] + direct[channel]), 1 / 2.4)
		direct[channel] = pow(after - before + 0.055 / 1.055, 2.4) / TYPICAL_ALBEDO  # It encodes by 1.055 x^(1/2.4) - 0.055.
	return direct


## A geometric mean, over the texels that the mask, if any, leaves lit.
static func _typical_light(irradiance: Image, mask: Image) -> Color:
	const SAMPLES := 4096
	var sum := Color(0, 0, 0, 0)
	for sample in SAMPLES:
		var texel := Vector2i(Vector2(fmod(0.7548777 * sample, 1), fmod(0.5698403 * sample, 1)) * Vector2(irradiance.get_size()))
		var light := irradiance.get_pixelv(texel)
		if minf(light.r, minf(light.g, light.b)) > 0 and not (mask and mask.get_pixelv(texel).r < 0.3):
			sum += Color(log(light.r), log(light.g), log(light.b), 1)
	return Color(exp(sum.r / sum.a), exp(sum.g / sum.a), exp(sum.b / sum.a)) if sum.a > 0 else Color.BLACK
