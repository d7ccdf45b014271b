# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## A model's own [code].rubble.json[/code]. It is edited as text, so that its comments and other keys stay as they are.

const SUFFIX := ".rubble.json"
## A comment, a string, a word or number, or any other character.
const TOKENS := r'(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|[\w.+-]+|\S'


## Where a key of the outermost object lies in the text.
class Member:
	var start: int
	var value_start: int
	var value_end: int
	## Of the comma after it, or -1.
	var comma := -1


var path: String
## Why the file cannot be edited, or empty.
var problem: String
var existed: bool

var _saved: PackedByteArray
var _text := "{\n}\n"
var _is_edited := false
var _members: Dictionary[String, Member]
var _opening: int


func _init(model: String) -> void:
	path = model + SUFFIX
	existed = FileAccess.file_exists(path)
	if existed:
		_saved = FileAccess.get_file_as_bytes(path)
		var is_wide := _saved.size() >= 2 and _saved.decode_u16(0) in [0xfeff, 0xfffe]
		_text = _saved.get_string_from_utf16() if is_wide else _saved.get_string_from_utf8()
	if not _find_members():
		problem = "%s is not a whole JSON object. Mend it, or delete it." % path


## Null if the file does not set it.
func get_value(key: String) -> Variant:
	var member: Member = _members.get(key)
	var json := JSON.new()
	if not member or json.parse(_text.substr(member.value_start, member.value_end - member.value_start)) != OK:
		return null
	return json.data


## Null takes the key out.
func set_value(key: String, value: Variant) -> void:
	if problem or is_same_value(value, get_value(key)):
		return
	var member: Member = _members.get(key)
	# Godot writes 500 as 500.0, which is no count.
	var written := JSON.stringify(value).trim_suffix(".0")
	if member and value == null:
		if member.comma >= 0:
			_text = _text.erase(member.comma)
		var start := _text.left(member.start).strip_edges(false, true).length()
		var is_alone := _text.substr(member.value_end).get_slice("\n", 0).strip_edges().is_empty()
		_replace(start if is_alone else member.start, member.value_end, "")
		_drop_last_comma()
	elif member:
		_replace(member.value_start, member.value_end, written)
	else:
		_replace(_opening + 1, _opening + 1, '\n  "%s": %s%s' % [key, written, "" if _members.is_empty() else ","])


static func is_same_value(a: Variant, b: Variant) -> bool:
	return JSON.stringify(a).trim_suffix(".0") == JSON.stringify(b).trim_suffix(".0")


## Returns why it failed, or the empty string.
func save() -> String:
	return _write(_text.to_utf8_buffer()) if _is_edited and not problem else problem


## Puts back the file that there was at first.
func restore() -> void:
	if _is_edited and existed:
		_write(_saved)
	elif _is_edited:
		DirAccess.remove_absolute(path)


func _write(bytes: PackedByteArray) -> String:
	var draft := path.get_base_dir().path_join("." + path.get_file() + ".tmp")
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var is_written := file and file.store_buffer(bytes)
	file = null
	if is_written and FileAccess.get_size(draft) == bytes.size() and DirAccess.rename_absolute(draft, path) == OK:
		return ""
	DirAccess.remove_absolute(draft)
	return "%s cannot be written." % path


func _replace(start: int, end: int, with: String) -> void:
	_text = _text.left(start) + with + _text.substr(end)
	_is_edited = true
	_find_members()


## Rubble would not mind it, but Godot's own JSON editor does.
func _drop_last_comma() -> void:
	var last: Member = null if _members.is_empty() else _members.values().back()
	if last and last.comma >= 0:
		_replace(last.comma, last.comma + 1, "")


## Returns whether the text is one object, whose brackets close. The program judges the rest.
func _find_members() -> bool:
	_members.clear()
	_opening = -1
	var depth := 0
	var member: Member = null
	for token in RegEx.create_from_string(TOKENS).search_all(_text):
		var text := token.get_string()
		if text.begins_with("//") or text.begins_with("/*"):
			continue
		if depth == 0:
			if text != "{" or _opening >= 0:
				return false
			_opening = token.get_start()
		elif depth == 1 and (text == "," or text == "}"):
			if member and text == ",":
				member.comma = token.get_start()
			member = null
		elif not member:
			member = Member.new()
			member.start = token.get_start()
			_members[text.trim_prefix('"').trim_suffix('"')] = member
		elif depth > 1 or text != ":":
			member.value_start = member.value_start if member.value_start > 0 else token.get_start()
			member.value_end = token.get_end()
		depth += int(text == "{" or text == "[") - int(text == "}" or text == "]")
	var all_have_values := _members.values().all(func(found: Member) -> bool: return found.value_end > 0)
	return depth == 0 and _opening >= 0 and all_have_values
