@tool
extends RefCounted
## Converts a grid of ambient cubes to Godot's probes: spherical harmonics at the corners of tetrahedra, and a binary
## space partition that finds the tetrahedron round a point.

const CUBE_NUMBERS := 18

# What Godot's shader multiplies the harmonics by: band 0, band 1, and band 2's terms in 3z² - 1 and x² - y².
const CONSTANT_WEIGHT := 0.886227
const LINEAR_WEIGHT := 1.023327
const ZONAL_WEIGHT := 0.247708
const SECTORAL_WEIGHT := 0.429043

var _coordinates: Array[PackedFloat32Array] = []  # Of the grid's planes, along each axis.
var _points := PackedVector3Array()
var _harmonics := PackedColorArray()
var _tetrahedra := PackedInt32Array()
var _tree := PackedInt32Array()  # Per node: a plane's four floats, and the nodes over and under it.
var _bounds: AABB


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


## The grid gets one more layer all round, past [param scene_bounds], which repeats the outermost probes.
func _init(json: Dictionary, cubes: PackedFloat32Array, scene_bounds: AABB) -> void:
	var size := Vector3i(vector(json.size))
	_bounds = scene_bounds.expand(vector(json.min)).expand(vector(json.max))
	_bounds = _bounds.grow(_bounds.get_longest_axis_size())
	for axis in 3:
		var planes := PackedFloat32Array([_bounds.position[axis]])
		for step in size[axis]:
			planes.append(lerpf(json.min[axis], json.max[axis], float(step) / maxi(size[axis] - 1, 1)))
		planes.append(_bounds.end[axis])
		_coordinates.append(planes)
	for z in size.z + 2:
		for y in size.y + 2:
			for x in size.x + 2:
				var probe := (Vector3i(x, y, z) - Vector3i.ONE).clamp(Vector3i.ZERO, size - Vector3i.ONE)
				var first := CUBE_NUMBERS * (probe.x + size.x * (probe.y + size.y * probe.z))
				_points.append(Vector3(_coordinates[0][x], _coordinates[1][y], _coordinates[2][z]))
				_add_harmonics(cubes.slice(first, first + CUBE_NUMBERS))
	_partition(Vector3i.ZERO, size + Vector3i.ONE)


## In the form of LightmapGIData's `probe_data`.
func data() -> Dictionary:
	return {"bounds": _bounds, "points": _points, "sh": _harmonics, "tetrahedra": _tetrahedra, "bsp": _tree}


## A cube gives the sum over the axes of n² times the mean of two faces, which bands 0 and 2 hold exactly, and of n |n|
## times half their difference. The nearest linear function to n |n| is 3 n / 4.
func _add_harmonics(cube: PackedFloat32Array) -> void:
	var mean: Array[Color] = []
	var slope: Array[Color] = []
	for at in range(0, CUBE_NUMBERS, 6):
		var ahead := Color(cube[at], cube[at + 1], cube[at + 2])
		var behind := Color(cube[at + 3], cube[at + 4], cube[at + 5])
		mean.append((ahead + behind) / 2)
		slope.append((ahead - behind) / 2 * 0.75 / LINEAR_WEIGHT)
	var constant := (mean[0] + mean[1] + mean[2]) / 3
	_harmonics.append_array([
		constant / CONSTANT_WEIGHT, slope[1], slope[2], slope[0], Color.BLACK, Color.BLACK,
		(mean[2] - constant) / 2 / ZONAL_WEIGHT, Color.BLACK, (mean[0] - mean[1]) / 2 / SECTORAL_WEIGHT,
	])


## The callables return the children. Godot wants those after their parent.
func _add_node(normal: Vector3, distance: float, over: Callable, under: Callable) -> int:
	var first := _tree.size()
	_tree.append_array(PackedFloat32Array([normal.x, normal.y, normal.z, distance, 0, 0]).to_byte_array().to_int32_array())
	var children: Array[int] = [over.call(), under.call()]
	_tree[first + 4] = children[0]
	_tree[first + 5] = children[1]
	return int(first / 6.0)


## Halves the cells from [param low] up to [param high] until one is left.
func _partition(low: Vector3i, high: Vector3i) -> int:
	var axis := (high - low).max_axis_index()
	if high[axis] - low[axis] == 1:
		return _order_axes(low, [0], 1, 0)
	var middle := (low[axis] + high[axis]) >> 1
	var upper_low := low
	var lower_high := high
	upper_low[axis] = middle
	lower_high[axis] = middle
	return _add_node(Basis.IDENTITY[axis], _coordinates[axis][middle], _partition.bind(upper_low, high), _partition.bind(low, lower_high))


## A cell has a tetrahedron for each order of a point's three coordinates within it. This is an insertion sort by planes:
## [param order] lists axes from the largest coordinate down, and [param axis] is tried at [param place].
func _order_axes(cell: Vector3i, order: Array, axis: int, place: int) -> int:
	if axis == 3:
		return _add_tetrahedron(cell, order)
	var inserted := _order_axes.bind(cell, order.slice(0, place) + [axis] + order.slice(place), axis + 1, 0)
	if place == order.size():
		return inserted.call()
	var other: int = order[place]
	var normal := Vector3.ZERO
	normal[axis] = _coordinates[other][cell[other] + 1] - _coordinates[other][cell[other]]
	normal[other] = _coordinates[axis][cell[axis]] - _coordinates[axis][cell[axis] + 1]
	return _add_node(normal, normal.dot(_points[_index_of(cell)]), inserted, _order_axes.bind(cell, order, axis, place + 1))


## Returns a leaf, which is negative.
func _add_tetrahedron(corner: Vector3i, order: Array) -> int:
	_tetrahedra.append(_index_of(corner))
	for axis: int in order:
		corner[axis] += 1
		_tetrahedra.append(_index_of(corner))
	return -(_tetrahedra.size() >> 2)


func _index_of(point: Vector3i) -> int:
	return point.x + _coordinates[0].size() * (point.y + _coordinates[1].size() * point.z)
