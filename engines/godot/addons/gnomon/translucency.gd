@tool
extends RefCounted
## Gives glass and blended materials the shadows that they have in Gnomon, as far as Godot can.


## Returns whether only the shadowmask now holds the material's shadow.
static func adapt(material: BaseMaterial3D, json: Dictionary, own: Dictionary) -> bool:
	var transmission: float = json.get("extensions", {}).get("KHR_materials_transmission", {}).get("transmissionFactor", 0)
	if transmission > 0:  # It multiplies what lies behind it.
		var color := material.albedo_color.srgb_to_linear()
		material.albedo_color = Color(Color.WHITE.lerp(color * transmission, color.a), 1).linear_to_srgb()
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.blend_mode = BaseMaterial3D.BLEND_MODE_MUL
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		return true
	var is_blended: bool = json.get("alphaMode") == "BLEND"
	if is_blended and material.albedo_texture and material.albedo_color.a == 1 and own.get("castShadows", true):
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS  # Foliage casts as a cut-out.
		return false
	if is_blended or not own.get("castShadows", true):
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA  # Such a material casts no shadow.
		if not is_blended:
			material.depth_draw_mode = BaseMaterial3D.DEPTH_DRAW_ALWAYS
	return is_blended


## Godot's mask is grey, so it takes the brightness of the glass's tint.
static func tint_mask(mask: Image, tint: Image) -> void:
	tint.resize(mask.get_width(), mask.get_height(), Image.INTERPOLATE_TRILINEAR)
	tint.srgb_to_linear()
	var bytes := mask.get_data()
	var tints := tint.get_data()
	for at in bytes.size():
		bytes[at] = roundi(bytes[at] * (0.2126 * tints[3 * at] + 0.7152 * tints[3 * at + 1] + 0.0722 * tints[3 * at + 2]) / 255)
	mask.set_data(mask.get_width(), mask.get_height(), false, Image.FORMAT_R8, bytes)
