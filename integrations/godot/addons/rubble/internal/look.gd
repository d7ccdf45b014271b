# SPDX-License-Identifier: MIT
@tool
extends MeshInstance3D
## Draws an instance, in one call for each material.
##
## While all of it is intact and in one place, that is the mesh which the bundle's instances share. While something of
## it moves, it is a skinned mesh with a bone for each chunk, so that any material works on it unchanged. Once all has
## kept still for a moment, it is an ordinary mesh again.

enum Form { WHOLE, SKINNED, STILL }

const Model := preload("model.gd")
const Placement := preload("placement.gd")
const StillMesh := preload("still_mesh.gd")

const QUIET_SECONDS := 1.0
## Of the model's diagonal: corners this near each other are made one.
const WELD_SHARE := 1.0 / 32768.0
## Godot counts the sharp edges of rubble as large errors, and would keep every triangle until a chunk is under two
## pixels wide. With this, the first level comes at about sixteen.
const STILL_LOD_BIAS := 0.08

var overrides: Dictionary[String, Material]
var form := Form.WHOLE

var _model: Model
var _instance: RubbleInstance
var _placement: Placement
var _materials: PackedInt32Array
## What is uneven in the node's scale. It is in a broken mesh's vertices, so that turning them leaves their shape alone.
var _stretch := Vector3.ONE
var _skinned: Model.SkinnedSurfaces
var _skeleton: RID
var _needs_new_mesh := false
## The seconds since something moved, or INF if there is no need of a new still mesh.
var _quiet_seconds := INF
var _still: StillMesh
var _still_task := -1


func _init(model: Model) -> void:
	_model = model
	_show(Form.WHOLE, _model.get_whole_mesh(), _model.whole_materials)


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process(form != Form.WHOLE)
	elif what == NOTIFICATION_PREDELETE:
		_free_skeleton()
		if _still_task >= 0:
			WorkerThreadPool.wait_for_task_completion(_still_task)


func _process(delta: float) -> void:
	_pose_skeleton()
	_quiet_seconds += delta
	if _still_task >= 0:
		_finish_still_mesh()
	elif is_inf(_quiet_seconds):
		set_process(false)
	elif _quiet_seconds > QUIET_SECONDS:
		_start_still_mesh()


func play(instance: RubbleInstance, placement: Placement) -> void:
	_instance = instance
	_placement = placement
	_stretch = (placement.scale / placement.scale.x).abs()
	_model.prepare_for_play(_stretch)


## Something of the instance has moved, come or gone.
func update() -> void:
	if (_instance.take_new_faces() or form == Form.STILL) and not _needs_new_mesh:
		_needs_new_mesh = true
		_redraw.call_deferred()
	if form == Form.WHOLE:
		_place()
	else:
		_stir()


## Follows a move of the node. While that is somewhere that cannot be used, this stays with what collides.
func follow_node(is_usable: bool) -> void:
	top_level = not is_usable
	_place()
	if _instance.has_bodies():
		update()
		_pose_skeleton()


func apply_overrides() -> void:
	for surface in _materials.size():
		var material: Material = overrides.get(_model.get_materials()[_materials[surface]].resource_name)
		set_surface_override_material(surface, material)


## Once for all that happens in a frame.
func _redraw() -> void:
	_needs_new_mesh = false
	if _instance.is_whole():
		_quiet_seconds = INF
		_still = null
		_show(Form.WHOLE, _model.get_whole_mesh(), _model.whole_materials)
		return
	if not _skinned:
		_skinned = _model.get_skinned_surfaces(_stretch)
	var used := _model.limit_materials(_instance.list_faces())
	_show(Form.SKINNED, _model.make_skinned_mesh(_skinned, used), used)
	_stir()


func _show(new_form: Form, surfaces: ArrayMesh, materials: PackedInt32Array) -> void:
	if new_form != Form.SKINNED:
		_free_skeleton()
	mesh = surfaces
	lod_bias = STILL_LOD_BIAS if new_form == Form.STILL else 1.0
	_materials = materials
	apply_overrides()
	if new_form == Form.SKINNED and not _skeleton:
		_skeleton = RenderingServer.skeleton_create()
		RenderingServer.skeleton_allocate_data(_skeleton, _model.chunk_count + 1)
		RenderingServer.instance_attach_skeleton(get_instance(), _skeleton)
	var jumps := form == Form.WHOLE or new_form == Form.WHOLE
	form = new_form
	_place()
	if jumps:
		reset_physics_interpolation()
	_pose_skeleton()


func _place() -> void:
	var place := Transform3D(Basis() if form == Form.WHOLE else Basis.from_scale(_stretch).inverse(), _model.origin)
	if form == Form.WHOLE and _instance and _instance.is_whole() and _instance.has_bodies():
		place = _placement.transform.affine_inverse() * _instance.get_body_transform()
	transform = _placement.transform * place if top_level else place


func _pose_skeleton() -> void:
	if not _skeleton or not is_inside_tree():
		return
	if is_physics_interpolated_and_enabled():
		var from_world := get_global_transform_interpolated().affine_inverse()
		_instance.pose_skeleton(_skeleton, from_world, Engine.get_physics_interpolation_fraction())
	else:
		_instance.pose_skeleton(_skeleton, global_transform.affine_inverse(), 1.0)


func _stir() -> void:
	_still = null
	if _quiet_seconds > 0.0:
		_quiet_seconds = 0.0
		set_process(true)


func _start_still_mesh() -> void:
	_quiet_seconds = INF
	var grid := _model.bounds.size.length() * WELD_SHARE
	var used := _model.limit_materials(_instance.list_faces())
	_still = StillMesh.new(_model.tables, used, global_transform.affine_inverse(), grid)
	_still_task = WorkerThreadPool.add_task(_prepare.bind(_still))


static func _prepare(still: StillMesh) -> void:
	still.prepare()


func _finish_still_mesh() -> void:
	if not WorkerThreadPool.is_task_completed(_still_task):
		return
	WorkerThreadPool.wait_for_task_completion(_still_task)
	_still_task = -1
	if _still:
		_show(Form.STILL, _still.finish(_model.get_materials()), _still.materials)
	_still = null


func _free_skeleton() -> void:
	if _skeleton:
		RenderingServer.instance_attach_skeleton(get_instance(), RID())
		RenderingServer.free_rid(_skeleton)
		_skeleton = RID()
