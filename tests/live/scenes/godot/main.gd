# Rows of shapes that go from rough to polished, under a sky and a sun.
extends Spatial

func add_shape(mesh, place, color, roughness, metallic):
	var shape = MeshInstance.new()
	shape.mesh = mesh
	shape.translation = place
	shape.material_override = SpatialMaterial.new()
	shape.material_override.albedo_color = color
	shape.material_override.roughness = roughness
	shape.material_override.metallic = metallic
	add_child(shape)

func _ready():
	var camera = Camera.new()
	camera.fov = 45
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.background_sky = ProceduralSky.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(5, 2.5, 10), Vector3.ZERO, Vector3.UP)
	var sun = DirectionalLight.new()
	sun.shadow_enabled = true
	sun.rotation_degrees = Vector3(-45, -40, 0)
	add_child(sun)

	var ground = PlaneMesh.new()
	ground.size = Vector2(14, 9)
	add_shape(ground, Vector3(0, -1, 0), Color(0.5, 0.5, 0.45), 0.9, 0)
	for index in range(4):
		var color = Color.from_hsv(index / 4.0, 0.7, 0.9)
		add_shape(SphereMesh.new(), Vector3(2.6 * index - 4, 0, 2), color, 1 - 0.3 * index, 0.8)
		add_shape(PrismMesh.new(), Vector3(2.6 * index - 4, 0, -2), color, 0.6, 0)

	# The sky is made on another thread.
	yield(get_tree().create_timer(2), "timeout")
	for _frame in range(3):
		yield(VisualServer, "frame_post_draw")
	var picture = get_viewport().get_texture().get_data()
	picture.flip_y()
	picture.save_png(OS.get_cmdline_args()[-1])
	get_tree().quit()
