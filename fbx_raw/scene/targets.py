"""The programs that `check` and `repair` know."""

TARGETS = {
    "blender": "Blender",  # its Python importer, which is the only one before Blender 4.5
    "maya": "Maya",
    "max": "3ds Max",
    "unity": "Unity",
    "unreal": "Unreal",
    "godot": "Godot",
    "three.js": "three.js",
    "roblox": "Roblox",
}
ON_THE_SDK = ("maya", "max", "unity", "unreal", "roblox")
