extends SceneTree
## Draws res://scene.glb as it comes, and then twice as linear floats: its baked light, and with its live lights.


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var viewport := SubViewport.new()
	viewport.size = Vector2i(int(words[0]), int(words[1]))
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	RenderingServer.set_default_clear_color(Color.BLACK)
	var scene: Node = load("res://scene.glb").instantiate() if words[2] == "true" else _load_while_running("res://scene.glb")
	viewport.add_child(scene)
	root.add_child(viewport)
	for frame in 6:
		await RenderingServer.frame_post_draw
	viewport.get_texture().get_image().save_png("res://finished.png")
	scene.get_node("BakedSky").free()
	viewport.use_hdr_2d = true
	for name in ["baked", "lit"]:
		for light: Light3D in scene.find_children("*", "Light3D"):
			light.visible = name == "lit"
		for frame in 3:
			await RenderingServer.frame_post_draw
		var image := viewport.get_texture().get_image()
		image.convert(Image.FORMAT_RGBAF)
		image.flip_y()
		var floats := image.get_data().to_float32_array()
		if RenderingServer.get_current_rendering_method() == "gl_compatibility":  # It always encodes sRGB.
			for at in floats.size():
				floats[at] = Color(floats[at], 0, 0).srgb_to_linear().r
		FileAccess.open("res://%s.floats" % name, FileAccess.WRITE).store_buffer(floats.to_byte_array())
	quit()


func _load_while_running(path: String) -> Node:
	GLTFDocument.register_gltf_document_extension(preload("res://addons/gnomon/importer.gd").new())
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	return document.generate_scene(state)
