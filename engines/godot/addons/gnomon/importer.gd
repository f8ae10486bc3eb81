@tool
extends GLTFDocumentExtension
## Reads the extension GNOMON_baked_light into a LightmapGI node. The scene keeps Godot's own materials.
##
## To load a file while a game runs, register this first:
## [code]GLTFDocument.register_gltf_document_extension(preload("res://addons/gnomon/importer.gd").new())[/code]

const Atlas := preload("atlas.gd")
const BakedLight := preload("baked_light.gd")
const LitMesh := preload("lit_mesh.gd")
const Probes := preload("probes.gd")
const Surroundings := preload("surroundings.gd")
const Translucency := preload("translucency.gd")

const NAME := "GNOMON_baked_light"
const INSTANCING := "EXT_mesh_gpu_instancing"


func _get_supported_extensions() -> PackedStringArray:
	return [NAME, "MOZ_lightmap", "KHR_materials_transmission", INSTANCING]


func _import_preflight(state: GLTFState, extensions: PackedStringArray) -> Error:
	if not NAME in extensions:
		return ERR_SKIP
	if _own(state.json).get("format") != 1:
		push_error("Gnomon: this add-on reads only format 1 of %s." % NAME)
		return ERR_SKIP
	for mesh: Dictionary in state.json.get("meshes", []):
		for primitive: Dictionary in mesh.primitives:
			LitMesh.reorder_uv_sets(primitive.attributes, _sides_of(state, primitive))
	for index: int in state.json.nodes.size():
		_expand_instances(state, state.json.nodes[index])
	state.set_additional_data(NAME, {})
	return OK


## Notes each node's path, since Godot may replace a mesh's node before _import_post.
func _import_node(state: GLTFState, _gltf_node: GLTFNode, _json: Dictionary, node: Node) -> Error:
	var root := node.owner if node.owner else node
	state.get_additional_data(NAME)[root.get_path_to(node)] = state.get_node_index(node)
	return OK


func _import_post_parse(state: GLTFState) -> Error:
	var atlas := Atlas.new(_own(state.json))
	var meshes := state.get_meshes()
	for index in meshes.size():
		var sides: Array = state.json.meshes[index].primitives.map(func(primitive): return _sides_of(state, primitive))
		LitMesh.prepare(meshes[index].mesh, sides, atlas)
	return OK


func _import_post(state: GLTFState, root: Node) -> Error:
	var bake := _own(state.json)
	var atlas := Atlas.new(bake)
	var light := BakedLight.new()
	light.name = "BakedLight"
	root.add_child(light, true)
	light.owner = root
	var world := WorldEnvironment.new()
	world.name = "BakedSky"
	world.environment = Surroundings.environment_of(_sky_of(state, bake), bake.exposure, bake.get("toneCurve", "filmic"))
	root.add_child(world, true)
	world.owner = root
	var needs_mask_nearby := false
	var materials := state.get_materials()
	for index in materials.size():
		var json: Dictionary = state.json.materials[index]
		needs_mask_nearby = Translucency.adapt(materials[index], json, _own(json)) or needs_mask_nearby
		var specular: Dictionary = json.get("extensions", {}).get("KHR_materials_specular", {})
		materials[index].metallic_specular = 0.5 * sqrt(specular.get("specularFactor", 1.0))
	var indices: Dictionary = state.get_additional_data(NAME)
	for path: NodePath in indices:
		var node := root.get_node_or_null(path)
		var index: int = indices[path]
		if node == null or index < 0:
			continue
		var json: Dictionary = state.json.nodes[index]
		# A glTF node with several roles has a child for each further one.
		for part: Node in [node] + node.get_children().filter(func(child): return not root.get_path_to(child) in indices):
			if part is ImporterMeshInstance3D or part is MeshInstance3D:
				_adopt_mesh(state, part, json, light, atlas)
			elif part is Light3D and _own(json).has("light"):
				light.lights.append(light.get_path_to(part))
				_adopt_light(part, _own(json).light, bake.sun if bake.get("sun", {}).get("node") == index else {})
			elif part is Camera3D:
				part.current = bake.get("camera") == index
	if bake.layers.has("irradiance"):
		light.irradiance = atlas.image_of(_inflate(state, bake.layers.irradiance, 4 * atlas.texels()), Image.FORMAT_RGBE9995)
	if bake.layers.has("shadowmask") and bake.sun.mode != "off":
		light.shadowmask = atlas.image_of(_inflate(state, bake.layers.shadowmask, atlas.texels()), Image.FORMAT_R8)
		if bake.layers.has("shadowmask_tint"):
			var tint: Dictionary = bake.layers.shadowmask_tint
			var bytes := _inflate(state, tint, 3 * tint.density * tint.density * atlas.texels())
			Translucency.tint_mask(light.shadowmask, atlas.image_of(bytes, Image.FORMAT_RGB8, tint.density))
		var replaces: bool = bake.sun.mode == "distance" and not needs_mask_nearby
		light.shadowmask_mode = LightmapGIData.SHADOWMASK_MODE_REPLACE if replaces else LightmapGIData.SHADOWMASK_MODE_OVERLAY
	light.probes = _probes_of(state, bake, light.bounds).data()
	return OK


## Forward+ ignores a lightmap that has no probes, so a bake without them gets one, of the open sky.
static func _probes_of(state: GLTFState, bake: Dictionary, bounds: AABB) -> Probes:
	if bake.has("probes"):
		var count: int = bake.probes.size[0] * bake.probes.size[1] * bake.probes.size[2]
		return Probes.new(bake.probes, _inflate(state, bake.probes, 4 * Probes.CUBE_NUMBERS * count).to_float32_array(), bounds)
	var middle := [bounds.get_center().x, bounds.get_center().y, bounds.get_center().z]
	var cube := PackedFloat32Array()
	for face in 6:
		cube.append_array(bake.sky)
	return Probes.new({"size": [1, 1, 1], "min": middle, "max": middle}, cube, bounds)


static func _sky_of(state: GLTFState, bake: Dictionary) -> Image:
	if bake.has("skyImage"):
		var size: Array = bake.skyImage.size
		return Image.create_from_data(size[0], size[1], false, Image.FORMAT_RGBE9995, _inflate(state, bake.skyImage, 4 * size[0] * size[1]))
	var image := Image.create_empty(4, 2, false, Image.FORMAT_RGBH)
	image.fill(Color(bake.sky[0], bake.sky[1], bake.sky[2]))
	return image


static func _own(json: Dictionary) -> Dictionary:
	return json.get("extensions", {}).get(NAME, {})


## Empty for a primitive that is not baked.
static func _sides_of(state: GLTFState, primitive: Dictionary) -> Dictionary:
	var sides := _own(state.json.materials[int(primitive.material)]).duplicate()
	sides.erase("castShadows")
	return sides


static func _view(state: GLTFState, index: int) -> PackedByteArray:
	var view: Dictionary = state.json.bufferViews[index]
	return state.glb_data.slice(view.byteOffset, view.byteOffset + view.byteLength)


static func _inflate(state: GLTFState, owner: Dictionary, size: int) -> PackedByteArray:
	return _view(state, owner.bufferView).decompress(size, FileAccess.COMPRESSION_DEFLATE)


## A LightmapGI needs a node for each copy. They still share one mesh.
static func _expand_instances(state: GLTFState, node: Dictionary) -> void:
	if not node.get("extensions", {}).has(INSTANCING) or not node.has("mesh"):
		return
	var attributes: Dictionary = node.extensions[INSTANCING].attributes
	var copies: Array[Dictionary] = []
	for attribute: String in attributes:
		var accessor: Dictionary = state.json.accessors[int(attributes[attribute])]
		var numbers := _view(state, accessor.bufferView).to_float32_array()
		var size: int = numbers.size() / accessor.count
		for copy in int(accessor.count):
			if copy == copies.size():
				var own := _own(node).duplicate()
				own.placements = own.get("placements", []).slice(copy, copy + 1)
				copies.append({"name": "%s %d" % [node.get("name", "copy"), copy], "mesh": node.mesh, "extensions": {NAME: own}})
			copies[copy][attribute.to_lower()] = Array(numbers.slice(copy * size, (copy + 1) * size))
	node.erase("mesh")
	node.extensions.erase(INSTANCING)
	node.children = node.get("children", []) + range(state.json.nodes.size(), state.json.nodes.size() + copies.size())
	state.json.nodes.append_array(copies)


static func _adopt_mesh(state: GLTFState, node: Node3D, json: Dictionary, light: BakedLight, atlas: Atlas) -> void:
	if not json.has("mesh"):
		return
	light.casters[light.get_path_to(node)] = _own(json).get("castShadows", true)
	var baked_from_node := Transform3D.IDENTITY
	var ancestor: Node = node
	while ancestor != light.get_parent():
		baked_from_node = ancestor.transform * baked_from_node
		ancestor = ancestor.get_parent()
	var page := -1
	for primitive: Dictionary in state.json.meshes[int(json.mesh)].primitives:
		var positions: Dictionary = state.json.accessors[int(primitive.attributes.POSITION)]
		var box := baked_from_node * AABB(Probes.vector(positions.min), Vector3.ZERO).expand(Probes.vector(positions.max))
		light.bounds = light.bounds.merge(box) if light.bounds.has_surface() else box
		page = _sides_of(state, primitive).get("front", {}).get("page", page)
	if page < 0:
		light.dynamic_meshes.append(light.get_path_to(node))
	else:
		var placements: Array = _own(json).get("placements", [])
		light.static_meshes[light.get_path_to(node)] = atlas.rectangle_of(placements[0], page) if placements else Rect2(0, 0, 1, 1)


## `sun` is empty for any other light.
static func _adopt_light(light: Light3D, own: Dictionary, sun: Dictionary) -> void:
	light.light_energy = own.intensity / PI
	light.shadow_enabled = own.castShadows
	light.shadow_opacity = 1 - Probes.vector(own.get("shadowColor", [0, 0, 0])).dot(Vector3(0.2126, 0.7152, 0.0722))
	light.light_bake_mode = Light3D.BAKE_DYNAMIC
	if own.bake == "all":  # The lightmap and the probes hold it. Hiding it would hide its children too.
		light.light_cull_mask = 0
		light.shadow_enabled = false
	if not light is DirectionalLight3D:
		light.set_param(Light3D.PARAM_ATTENUATION, 2)  # The inverse square.
		light.shadow_bias = 0.03 if light is SpotLight3D else 0.1
		light.shadow_normal_bias = 2
		if light is SpotLight3D:
			light.spot_angle = minf(light.spot_angle, 80)  # A wider one has no shadow.
	elif sun:
		light.directional_shadow_max_distance = sun.maxDistance
		light.directional_shadow_fade_start = 1 - sun.fade
