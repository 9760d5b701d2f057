@tool
extends EditorScenePostImport
## Adds a method track for each foot, from the .events.json that footplant writes beside a model.
## It needs Godot 4.2 or later.
##
## The project settings footplant/down_method, footplant/up_method and footplant/node say what is
## called, and on which node. An empty method is not called.

const SCHEMA := "footplant.events/1"
## Godot takes these out of an animation's name: after "$" anywhere, and otherwise before any
## number at its end, so that Walk_Loop_01 becomes Walk_01.
const LOOP_MARKS := "[$](loop_mode|loop|cycle)|[[:punct:] ](loop_mode|loop|cycle)(?=[0-9._ ]*$)"
## Godot replaces some of these.
const PUNCTUATION := "[[:punct:] ]"


func _post_import(scene: Node) -> Object:
	var path := get_source_file() + ".events.json"
	var file: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if not file is Dictionary or file.get("schema") != SCHEMA:
		push_warning("footplant: %s is missing or damaged; write it with --emit events" % path)
		return scene
	for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer", true, false):
		for animation_name: String in player.get_animation_list():
			var animation := player.get_animation(animation_name)
			_remove_earlier_tracks(animation)
			for take: Dictionary in _takes_called(animation_name, file["takes"]):
				_add_tracks(animation, take)
			_save_again(animation)
	return scene


## No model brings method tracks, so the imported ones are ours, and the rest are the user's.
func _remove_earlier_tracks(animation: Animation) -> void:
	for track: int in range(animation.get_track_count() - 1, -1, -1):
		var calls := animation.track_get_type(track) == Animation.TYPE_METHOD
		if calls and animation.track_is_imported(track):
			animation.remove_track(track)


## An animation that is set to "Save to File" was saved before this script ran.
func _save_again(animation: Animation) -> void:
	var path := animation.resource_path
	var has_own_file := not path.is_empty() and path.find("::") < 0
	if has_own_file and ResourceSaver.save(animation, path) != OK:
		push_warning("footplant: %s cannot be saved, and so has no footsteps" % path)


func _takes_called(animation_name: String, takes: Array) -> Array:
	var found := []
	# As it is, then without punctuation, and then without the marks of a loop too.
	for pattern: String in ["^$", PUNCTUATION, "(?i)" + LOOP_MARKS + "|" + PUNCTUATION]:
		var noise := RegEx.create_from_string(pattern)
		var plain := noise.sub(animation_name, "", true)
		if found.is_empty():
			for take: Dictionary in takes:
				if noise.sub(take["name"], "", true) == plain:
					found.append(take)
	# A glTF's first animation, if it has no name.
	if found.is_empty() and animation_name == "Animation":
		return _takes_called("animation_0", takes)
	return found


func _add_tracks(animation: Animation, take: Dictionary) -> void:
	var methods := {
		"down": ProjectSettings.get_setting("footplant/down_method", "on_footstep"),
		"up": ProjectSettings.get_setting("footplant/up_method", ""),
	}
	# Trimming, which is Godot's default for FBX, takes off the time before the first key.
	var is_trimmed: bool = absf(animation.length - take["end"]) > take["start"] / 2.0
	var tracks := {}
	for event: Dictionary in take["events"]:
		var method: String = methods[event["kind"]]
		var time: float = event["time"] - (take["start"] if is_trimmed else 0.0)
		if method.is_empty() or time < 0.0:
			continue
		if not tracks.has(event["foot"]):
			tracks[event["foot"]] = animation.add_track(Animation.TYPE_METHOD)
			animation.track_set_imported(tracks[event["foot"]], true)
			var node := NodePath(ProjectSettings.get_setting("footplant/node", "."))
			animation.track_set_path(tracks[event["foot"]], node)
		var key := {"method": method, "args": [event["foot"]]}
		animation.track_insert_key(tracks[event["foot"]], minf(time, animation.length), key)
