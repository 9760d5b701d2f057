@tool
extends EditorScenePostImport
## Adds a method track for each foot, from the .events.json that footplant writes beside a model.
##
## The project settings footplant/down_method, footplant/up_method and footplant/node say what is
## called, and on which node. An empty method is not called.

const SCHEMA := "footplant.events/1"
## Godot takes these off the end of an animation's name.
const LOOP_MARKS := "[-_$]?(loop_mode|loop|cycle)$"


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
	return scene


## No model brings method tracks, so the imported ones are ours, and the rest are the user's.
func _remove_earlier_tracks(animation: Animation) -> void:
	for track: int in range(animation.get_track_count() - 1, -1, -1):
		var calls := animation.track_get_type(track) == Animation.TYPE_METHOD
		if calls and animation.track_is_imported(track):
			animation.remove_track(track)


## Godot also replaces some punctuation in a take's name.
func _takes_called(animation_name: String, takes: Array) -> Array:
	var found := takes.filter(func(take: Dictionary) -> bool: return take["name"] == animation_name)
	for pattern: String in ["[[:punct:] ]", "(?i)%s|[[:punct:] ]" % LOOP_MARKS]:
		var noise := RegEx.create_from_string(pattern)
		var plain := noise.sub(animation_name, "", true)
		if found.is_empty():
			for take: Dictionary in takes:
				if noise.sub(take["name"], "", true) == plain:
					found.append(take)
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
