@tool
extends RefCounted
## Puts a mesh in the form that Godot's lightmaps need: their coordinates in UV2, and one side to a triangle.

const Atlas := preload("atlas.gd")


## Godot reads TEXCOORD_1 into UV2, and the later sets into CUSTOM0 and on. The fronts' set becomes the first of those,
## and the backs' the next; the author's own follow.
static func reorder_uv_sets(attributes: Dictionary, sides: Dictionary) -> void:
	if sides.is_empty():
		return
	var first: int = sides.front.texCoord
	var order: Array = [0] + range(first, first + sides.size()) + range(1, first)
	var accessors := order.map(func(uv_set): return attributes["TEXCOORD_%d" % uv_set])
	for uv_set in accessors.size():
		attributes["TEXCOORD_%d" % uv_set] = accessors[uv_set]


## [param sides] has the material's part of the extension for each surface.
static func prepare(mesh: ImporterMesh, sides: Array, atlas: Atlas) -> void:
	var source: ImporterMesh = mesh.duplicate()
	mesh.clear()
	for shape in source.get_blend_shape_count():
		mesh.add_blend_shape(source.get_blend_shape_name(shape))
	for surface in source.get_surface_count():
		var arrays := source.get_surface_arrays(surface)
		var shapes: Array[Array] = []
		for shape in source.get_blend_shape_count():
			shapes.append(source.get_surface_blend_shape_arrays(surface, shape))
		var material := source.get_surface_material(surface)
		if arrays[Mesh.ARRAY_NORMAL] == null and source.get_surface_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES:
			_add_flat_normals(arrays, shapes)
		if sides[surface]:
			arrays[Mesh.ARRAY_TEX_UV2] = atlas.joined_uvs(arrays[Mesh.ARRAY_TEX_UV2], sides[surface].front.page)
		if sides[surface].has("back"):
			_add_backs(arrays, shapes, atlas, sides[surface].back.page)
			material.cull_mode = BaseMaterial3D.CULL_BACK
		var flags := source.get_surface_format(surface)
		mesh.add_surface(source.get_surface_primitive_type(surface), arrays, shapes, {}, material, source.get_surface_name(surface), flags)


## glTF asks for them where a file has none, and Godot makes none.
static func _add_flat_normals(arrays: Array, shapes: Array[Array]) -> void:
	var count: int = arrays[Mesh.ARRAY_VERTEX].size()
	var corners: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	for each: Array in shapes + [arrays]:
		for kind in Mesh.ARRAY_INDEX:
			if each[kind] == null:
				continue
			var stride := int(float(each[kind].size()) / count)
			var unshared = each[kind].slice(0, 0)
			for corner in corners:
				unshared.append_array(each[kind].slice(stride * corner, stride * (corner + 1)))
			each[kind] = unshared
		var points: PackedVector3Array = each[Mesh.ARRAY_VERTEX]
		var normals := PackedVector3Array()
		for at in range(0, points.size(), 3):
			var normal := Plane(points[at], points[at + 1], points[at + 2]).normal
			normals.append_array([normal, normal, normal])
		each[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(range(corners.size()))


## Adds a reversed copy of each triangle whose back has texels. Those inside solids all lie on one point, and get none.
static func _add_backs(arrays: Array, shapes: Array[Array], atlas: Atlas, page: int) -> void:
	var count: int = arrays[Mesh.ARRAY_VERTEX].size()
	var custom: PackedFloat32Array = arrays[Mesh.ARRAY_CUSTOM0]
	var stride := int(float(custom.size()) / count)
	var uvs := PackedVector2Array()
	for vertex in count:
		uvs.append(Vector2(custom[stride * vertex], custom[stride * vertex + 1]))
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var backs := PackedInt32Array()
	for at in range(0, indices.size(), 3):
		if uvs[indices[at]] != uvs[indices[at + 1]] or uvs[indices[at]] != uvs[indices[at + 2]]:
			backs.append_array([count + indices[at], count + indices[at + 2], count + indices[at + 1]])
	if backs.is_empty():
		return
	var front_uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV2]
	for each: Array in shapes + [arrays]:
		_append_reversed_vertices(each)
	arrays[Mesh.ARRAY_TEX_UV2] = front_uvs + atlas.joined_uvs(uvs, page)
	arrays[Mesh.ARRAY_INDEX] = indices + backs


static func _append_reversed_vertices(arrays: Array) -> void:
	for kind in Mesh.ARRAY_INDEX:
		if arrays[kind] == null:
			continue
		var copy = arrays[kind].duplicate()
		if kind == Mesh.ARRAY_NORMAL or kind == Mesh.ARRAY_TANGENT:
			for at in copy.size():
				copy[at] = -copy[at]
		arrays[kind] = arrays[kind] + copy
