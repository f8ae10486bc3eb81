@tool
extends LightmapGI
## A bake from Gnomon. It keeps plain images, which an import can save with no GPU, and makes Godot's own light data
## from them when it is ready.

@export_storage var irradiance: Image
@export_storage var shadowmask: Image
@export_storage var bounds: AABB
@export_storage var probes := {}
@export_storage var static_meshes: Dictionary[NodePath, Rect2] = {}  ## With their places in the lightmap.
@export_storage var dynamic_meshes: Array[NodePath] = []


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
	light_data = data
	shadowmask_mode = shadowmask_mode  # Only its setter hands it to the data.


func _validate_property(property: Dictionary) -> void:
	if property.name == "light_data":
		property.usage &= ~PROPERTY_USAGE_STORAGE


static func _texture_of(image: Image) -> Texture2DArray:
	var texture := Texture2DArray.new()
	texture.create_from_images([image])
	return texture
