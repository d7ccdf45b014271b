# SPDX-License-Identifier: MIT
@tool
extends GeometryInstance3D
## Draws an instance, in one call for each material.
##
## While all of it is intact and in one place, that is the mesh which the bundle's instances share. While something of
## it moves, it is a skinned mesh with a bone for each chunk and loose chip, so that any material works on it unchanged.
## Once all has kept still for a moment, it is an ordinary mesh again. Another thread makes those two.
##
## It is no MeshInstance3D, as navigation would read that back from the GPU, and in its rest pose.

enum Form { WHOLE, SKINNED, STILL }

const Job := preload("job.gd")
const Lightmap := preload("lightmap.gd")
const Model := preload("model.gd")
const Placement := preload("placement.gd")
const Surfaces := preload("surfaces.gd")

const QUIET_SECONDS := 1.0
## Bones move in every frame. A cut face that comes this much later is not missed, as its gap has hardly opened.
const SECONDS_BETWEEN_MESHES := 0.09
## Of the model's diagonal: corners this near each other are made one.
const WELD_SHARE := 1.0 / 32768.0
## Godot counts the sharp edges of rubble as large errors, and would keep every triangle until a chunk is under two
## pixels wide. With this, the first level comes at about sixteen.
const STILL_LOD_BIAS := 0.08

var overrides: Dictionary[String, Material]
var form := Form.WHOLE
var mesh: ArrayMesh
## Null unless a LightmapGI has light for it.
var lightmap: Lightmap

var _model: Model
var _instance: RubbleInstance
var _placement: Placement
var _materials: PackedInt32Array
## What is uneven in the node's scale. It is in a broken mesh's vertices, so that turning them leaves their shape alone.
var _stretch := Vector3.ONE
var _skeleton: RID
var _needs_new_mesh := false
## The next mesh is not to wait for a thread, since the present one shows another state altogether.
var _is_obsolete := false
var _seconds_since_mesh := INF
## The seconds since something moved, or INF if there is no need of a new still mesh.
var _quiet_seconds := INF
var _coming: Dictionary[Form, Surfaces]
var _jobs: Dictionary[Form, Job]


func _init(model: Model) -> void:
	_model = model
	_show_whole()


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process(form != Form.WHOLE or _needs_new_mesh)
	elif what == NOTIFICATION_PREDELETE:
		_abandon(Form.STILL)
		_free_skeleton()


func _process(delta: float) -> void:
	_seconds_since_mesh += delta
	_quiet_seconds += delta
	_redraw()
	_pose_skeleton()
	if _needs_new_mesh or not _jobs.is_empty():
		return
	if is_inf(_quiet_seconds):
		_seconds_since_mesh = INF
		set_process(false)
	elif _quiet_seconds > QUIET_SECONDS:
		_start_still_mesh()


func _get_aabb() -> AABB:
	return mesh.get_aabb()


## VoxelGI asks for these.
func get_meshes() -> Array:
	return [Transform3D(), mesh] if gi_mode == GI_MODE_STATIC else []


func play(instance: RubbleInstance, placement: Placement) -> void:
	_instance = instance
	_placement = placement
	_stretch = (placement.scale / placement.scale.x).abs()


## The instance has been reset or loaded.
func forget() -> void:
	_is_obsolete = true
	_abandon(Form.SKINNED)


## Something of the instance has moved, come or gone.
func update() -> void:
	if (_instance.take_new_faces() or form == Form.STILL and not _jobs.has(Form.SKINNED)) and not _needs_new_mesh:
		_needs_new_mesh = true
		_redraw.call_deferred()
		set_process(true)
	if form == Form.WHOLE:
		_place()
	else:
		_stir()


## Whether it shows the instance's present faces.
func is_up_to_date() -> bool:
	return not _needs_new_mesh and not _jobs.has(Form.SKINNED)


## Follows a move of the node. While that is somewhere that cannot be used, this stays with what collides.
func follow_node(is_usable: bool) -> void:
	top_level = not is_usable
	_place()
	if _instance.has_bodies():
		update()
		_pose_skeleton()


func get_active_material(surface: int) -> Material:
	var material := _model.get_materials()[_materials[surface]]
	return overrides.get(material.resource_name, material)


func apply_overrides() -> void:
	for surface in _materials.size():
		var material := get_active_material(surface)
		var rid := material.get_rid() if material else RID()
		RenderingServer.instance_set_surface_override_material(get_instance(), surface, rid)


## Once for all that happens in a frame.
func _redraw() -> void:
	var must_wait := _jobs.has(Form.SKINNED) or _seconds_since_mesh < SECONDS_BETWEEN_MESHES
	if not _needs_new_mesh or must_wait and not _is_obsolete:
		return
	if not _instance.is_whole() and not _has_faces():
		return
	_needs_new_mesh = false
	if _instance.is_whole():
		_quiet_seconds = INF
		_abandon(Form.STILL)
		_show_whole()
	else:
		_seconds_since_mesh = 0.0
		_stir()
		var surfaces := Surfaces.new()
		_instance.list_moving(surfaces.faces.get_instance_id())
		if _is_obsolete:
			surfaces.prepare()
			_show_broken(Form.SKINNED, surfaces)
		else:
			_start(Form.SKINNED, surfaces, surfaces.prepare)
	_is_obsolete = false


## The runtime decodes only what a hit touches. Drawing takes every chunk, so until they come it shows the whole mesh.
## After a load it waits for them.
func _has_faces() -> bool:
	if _instance.can_list_faces():
		return true
	_model.decode_rest()
	return _is_obsolete and not _model.has_rest and _model.tables.decode_rest() and _instance.can_list_faces()


func _start_still_mesh() -> void:
	_quiet_seconds = INF
	var surfaces := Surfaces.new()
	var grid := _model.bounds.size.length() * WELD_SHARE
	_instance.list_still(surfaces.faces.get_instance_id(), global_transform.affine_inverse(), grid)
	_start(Form.STILL, surfaces, surfaces.prepare_fully)


func _start(next_form: Form, surfaces: Surfaces, work: Callable) -> void:
	_coming[next_form] = surfaces
	var lane := Job.Lane.URGENT if next_form == Form.SKINNED else Job.Lane.SLOW
	_jobs[next_form] = Job.new(work, _finish.bind(next_form), lane)


func _finish(next_form: Form) -> void:
	var surfaces := _coming[next_form]
	_jobs.erase(next_form)
	_coming.erase(next_form)
	if not surfaces.is_abandoned:
		_show_broken(next_form, surfaces)


func _abandon(next_form: Form) -> void:
	if _coming.has(next_form):
		_coming[next_form].is_abandoned = true


func _show_whole() -> void:
	_show(Form.WHOLE, _model.get_whole_mesh(), _model.whole_materials)


func _show_broken(new_form: Form, surfaces: Surfaces) -> void:
	_show(new_form, surfaces.fill(ArrayMesh.new(), _model.get_materials()), surfaces.materials)


func _show(new_form: Form, new_mesh: ArrayMesh, materials: PackedInt32Array) -> void:
	if new_form != Form.SKINNED:
		_free_skeleton()
	if new_mesh != mesh:
		set_base(new_mesh.get_rid())
		if lightmap:
			lightmap.apply(self)
	mesh = new_mesh
	lod_bias = STILL_LOD_BIAS if new_form == Form.STILL else 1.0
	_materials = materials
	apply_overrides()
	if new_form == Form.SKINNED and not _skeleton:
		_skeleton = RenderingServer.skeleton_create()
		RenderingServer.skeleton_allocate_data(_skeleton, _instance.count_bones())
		RenderingServer.instance_attach_skeleton(get_instance(), _skeleton)
	var jumps := form == Form.WHOLE or new_form == Form.WHOLE
	form = new_form
	_place()
	if jumps:
		reset_physics_interpolation()
	_pose_skeleton()


func _place() -> void:
	var place := Transform3D(Basis() if form == Form.WHOLE else Basis.from_scale(_stretch).inverse(), _model.origin)
	if form == Form.WHOLE and _instance:
		# A prop that has just broken stays where it was until its new mesh comes.
		if not _instance.is_whole() and not _instance.count_standing():
			return
		if _instance.is_whole() and _instance.has_bodies():
			place = _placement.transform.affine_inverse() * _instance.get_body_transform()
	transform = _placement.transform * place if top_level else place


func _pose_skeleton() -> void:
	if form != Form.SKINNED or not is_inside_tree():
		return
	if is_physics_interpolated_and_enabled():
		var from_world := get_global_transform_interpolated().affine_inverse()
		custom_aabb = _instance.pose_skeleton(_skeleton, from_world, Engine.get_physics_interpolation_fraction())
	else:
		custom_aabb = _instance.pose_skeleton(_skeleton, global_transform.affine_inverse(), 1.0)


func _stir() -> void:
	_abandon(Form.STILL)
	if _quiet_seconds > 0.0:
		_quiet_seconds = 0.0
		set_process(true)


func _free_skeleton() -> void:
	if _skeleton:
		RenderingServer.instance_attach_skeleton(get_instance(), RID())
		RenderingServer.free_rid(_skeleton)
		_skeleton = RID()
		custom_aabb = AABB()
