@tool
extends EditorPlugin
## While this plugin is enabled, the editor imports Gnomon's scene.glb files with their baked light. MIT licence.

var _importer := preload("importer.gd").new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_importer)


func _exit_tree() -> void:
	GLTFDocument.unregister_gltf_document_extension(_importer)
