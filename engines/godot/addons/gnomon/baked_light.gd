@tool
extends LightmapGI
## A bake from Gnomon. It keeps plain images, which an import can save with no GPU, and makes Godot's own light data
## from them when it is ready.

const Compatibility := preload("compatibility.gd")

@export_storage var irradiance: Image
@export_storage var shadowmask: Image
@export_storage var bounds: AABB
@export_storage var probes := {}
@export_storage var static_meshes: Dictionary[NodePath, Rect2] = {}  ## With their places in the lightmap.
@export_storage var dynamic_meshes: Array[NodePath] = []
@export_storage var casters: Dictionary[NodePath, bool] = {}  ## Every mesh, with whether it casts shadows.
@export_storage var lights: Array[NodePath] = []


func _ready() -> void:
	var data := LightmapGIData.new()
	if irradiance:
		data.lightmap_textures = [_texture_of(irradiance)]
	if shadowmask:
		data.shadowmask_textures = [_texture_of(shadowmask)]
	data.set("probe_data", probes.merged({"interior": false, "baked_exposure": 1.0, "lightprobe_hash": 0}))
	for path in static_meshes:
		if has_node(path):
			get_node(path).gi_mode = GeometryInstance3D.GI_MODE_STATIC
			data.add_user(path, static_meshes[path], 0, -1)
	for path in dynamic_meshes:
		if has_node(path):
			get_node(path).gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	# The editor's import resets this, so it cannot be set there.
	for path in casters:
		if has_node(path):
			get_node(path).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED if casters[path] \
					else GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	if RenderingServer.get_current_rendering_method() == "gl_compatibility" and not Engine.is_editor_hint():  # It might save these.
		for path in lights:
			if irradiance and has_node(path) and get_node(path).shadow_enabled:
				Compatibility.weaken(get_node(path), irradiance, shadowmask)
		if has_node("../BakedSky"):
			Compatibility.encode_sky(get_node("../BakedSky"))
	light_data = data
	shadowmask_mode = shadowmask_mode  # Only its setter hands it to the data.


func _validate_property(property: Dictionary) -> void:
	if property.name == "light_data":
		property.usage &= ~PROPERTY_USAGE_STORAGE


static func _texture_of(image: Image) -> Texture2DArray:
	var texture := Texture2DArray.new()
	texture.create_from_images([image])
	return texture
