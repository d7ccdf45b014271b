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
var _materials: PackedInt32Array
var _skeleton: RID
## From model space to the parent's: for each chunk and then for what has none, and for those that moved in the last
## step as they were before it.
var _poses: Array[Transform3D]
var _earlier_poses: Dictionary[int, Transform3D]
var _motion_step := -1
## The seconds since something moved, or INF if there is no need of a new still mesh.
var _quiet_seconds := INF
var _still: StillMesh
var _still_task := -1


func _init(model: Model) -> void:
	_model = model
	_poses.resize(model.chunks.size() + 1)
	_poses.fill(Transform3D(Basis(), model.origin))
	show_whole()


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process(form != Form.WHOLE)
	elif what == NOTIFICATION_PREDELETE:
		_free_skeleton()
		if _still_task >= 0:
			WorkerThreadPool.wait_for_task_completion(_still_task)


func _process(delta: float) -> void:
	_drop_old_motion()
	var share := Engine.get_physics_interpolation_fraction()
	for bone in _earlier_poses:
		var pose := _earlier_poses[bone].interpolate_with(_poses[bone], share)
		RenderingServer.skeleton_bone_set_transform(_skeleton, bone, pose)

	_quiet_seconds += delta
	if _still_task >= 0:
		_finish_still_mesh()
	elif is_inf(_quiet_seconds):
		set_process(false)
	elif _quiet_seconds > QUIET_SECONDS:
		_start_still_mesh()


func show_whole() -> void:
	_quiet_seconds = INF
	_still = null
	_show(Form.WHOLE, _model.get_whole_mesh(), _model.whole_materials)
	transform = _poses[0]
	reset_physics_interpolation()


## Debris that has only been taken away need not vanish at once, which spares a still mesh from being skinned for it.
func show_broken(instance: RubbleInstance, only_lost_debris: bool) -> void:
	_instance = instance
	if form == Form.STILL and only_lost_debris:
		_quiet_seconds = 0.0 if is_inf(_quiet_seconds) else _quiet_seconds
		set_process(true)
		return
	var used := _model.list_faces(instance)
	_show(Form.SKINNED, _model.make_skinned_mesh(instance, used), used)
	if not only_lost_debris or is_inf(_quiet_seconds):
		_stir()


## [param is_motion] is false for a jump, which is not interpolated.
func set_pose(bones: PackedInt32Array, pose: Transform3D, is_motion: bool) -> void:
	if _are_at(bones, pose):
		return
	if form == Form.STILL:
		show_broken(_instance, false)
	var interpolates := form == Form.SKINNED and is_motion and is_physics_interpolated_and_enabled()
	if interpolates:
		_drop_old_motion()
	for bone in bones:
		if interpolates:
			_earlier_poses[bone] = _poses[bone]
		_poses[bone] = pose
		if _skeleton:
			RenderingServer.skeleton_bone_set_transform(_skeleton, bone, pose)
	if form == Form.WHOLE:
		transform = _poses[0]
	else:
		_stir()


func apply_overrides() -> void:
	for surface in _materials.size():
		var material: Material = overrides.get(_model.get_materials()[_materials[surface]].resource_name)
		set_surface_override_material(surface, material)


func _show(new_form: Form, surfaces: ArrayMesh, materials: PackedInt32Array) -> void:
	if new_form != Form.SKINNED:
		_free_skeleton()
	mesh = surfaces
	lod_bias = STILL_LOD_BIAS if new_form == Form.STILL else 1.0
	_materials = materials
	apply_overrides()
	if new_form == Form.SKINNED and not _skeleton:
		_skeleton = RenderingServer.skeleton_create()
		RenderingServer.skeleton_allocate_data(_skeleton, _poses.size())
		RenderingServer.instance_attach_skeleton(get_instance(), _skeleton)
		for bone in _poses.size():
			RenderingServer.skeleton_bone_set_transform(_skeleton, bone, _poses[bone])
	if form == Form.WHOLE and new_form != Form.WHOLE:
		transform = Transform3D()
		reset_physics_interpolation()
	form = new_form


func _are_at(bones: PackedInt32Array, pose: Transform3D) -> bool:
	for bone in bones:
		if not _poses[bone].is_equal_approx(pose):
			return false
	return true


func _stir() -> void:
	_still = null
	if _quiet_seconds > 0.0:
		_quiet_seconds = 0.0
		set_process(true)


func _start_still_mesh() -> void:
	_quiet_seconds = INF
	var grid := _model.bounds.size.length() * WELD_SHARE
	_still = StillMesh.new(_instance, _model.list_faces(_instance), global_transform.affine_inverse(), grid)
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


func _drop_old_motion() -> void:
	if _motion_step == Engine.get_physics_frames():
		return
	_motion_step = Engine.get_physics_frames()
	for bone in _earlier_poses:
		RenderingServer.skeleton_bone_set_transform(_skeleton, bone, _poses[bone])
	_earlier_poses.clear()


func _free_skeleton() -> void:
	_earlier_poses.clear()
	if _skeleton:
		RenderingServer.instance_attach_skeleton(get_instance(), RID())
		RenderingServer.free_rid(_skeleton)
		_skeleton = RID()
