@tool
extends RefCounted
## Joins a bake's pages into one image, since Godot lights a whole mesh from one.

var page_size: Vector2i
var pages: int
var grid: Vector2i


func _init(bake: Dictionary) -> void:
	page_size = Vector2i(bake.pageSize[0], bake.pageSize[1])
	pages = bake.pages
	var columns := maxi(ceili(sqrt(pages)), 1)
	grid = Vector2i(columns, maxi(ceili(float(pages) / columns), 1))


func texels() -> int:
	return page_size.x * page_size.y * pages


func cell_of(page: int) -> Vector2:
	return Vector2(page % grid.x, floori(float(page) / grid.x))


func joined_uvs(uvs: PackedVector2Array, page: int) -> PackedVector2Array:
	var share := Vector2.ONE / Vector2(grid)
	return Transform2D(0, share, 0, cell_of(page) * share) * uvs


## Takes a mesh's joined UVs, which are on [param page], to one copy's place.
func rectangle_of(placement: Dictionary, page: int) -> Rect2:
	var offset: Vector2 = Vector2(placement.offset[0], placement.offset[1]) + cell_of(placement.page) - placement.scale * cell_of(page)
	return Rect2(offset / Vector2(grid), placement.scale * Vector2.ONE)


func image_of(bytes: PackedByteArray, format: Image.Format, density := 1) -> Image:
	var side := density * page_size
	var joined := Image.create_empty(side.x * grid.x, side.y * grid.y, false, format)
	var size := int(float(bytes.size()) / pages)
	for page in pages:
		var image := Image.create_from_data(side.x, side.y, false, format, bytes.slice(page * size, (page + 1) * size))
		joined.blit_rect(image, Rect2i(Vector2i.ZERO, side), Vector2i(cell_of(page)) * side)
	return joined
