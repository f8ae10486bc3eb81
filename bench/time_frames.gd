# Runs in Godot 4. Times the scene of job.json with a moving sun, first without shadows and then with them.
extends SceneTree

const WARM_UP_FRAMES = 3
const SUN_DEGREES_PER_FRAME = 0.01  # As in `gnomon bench`.

var job = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
var sun = DirectionalLight3D.new()
var result = {}
var times = []
var last_microseconds = 0


func vector(values):
	return Vector3(values[0], values[1], values[2])


func _initialize():
	for file in job.files:
		var document = GLTFDocument.new()
		var state = GLTFState.new()
		if document.append_from_file(file, state) != OK:
			quit(1)
			return
		root.add_child(document.generate_scene(state))
	var camera = Camera3D.new()
	camera.fov = job.camera.fov
	camera.transform = Transform3D(Basis(), vector(job.camera.position)).looking_at(
		vector(job.camera.target), vector(job.camera.up))
	root.add_child(camera)
	sun.transform = Transform3D().looking_at(vector(job.sun.direction), Vector3.RIGHT)
	sun.directional_shadow_max_distance = job.shadow_distance
	root.add_child(sun)


func _process(_delta):
	var now = Time.get_ticks_usec()
	times.append((now - last_microseconds) / 1000.0)
	last_microseconds = now
	sun.rotate_y(deg_to_rad(SUN_DEGREES_PER_FRAME))
	if times.size() < WARM_UP_FRAMES + job.frames:
		return false
	var timed = times.slice(WARM_UP_FRAMES)
	timed.sort()
	times = []
	result["shadows_ms" if sun.shadow_enabled else "no_shadows_ms"] = timed[timed.size() / 2]
	if not sun.shadow_enabled:
		sun.shadow_enabled = true
		return false
	result["driver"] = RenderingServer.get_video_adapter_name() + ", " + RenderingServer.get_video_adapter_api_version()
	print("RESULT ", JSON.stringify(result))
	return true
