"""The rules on what does not suit a program. The manual has the sources of those for programs that were not run."""

from ..effects import ANY, SDK, Ask, Cure, Rule, drops, loses, refuses, shows_wrong, warns

_BIND_POSE = Cure("Rebuild Bind Pose", "rig", {"bind_pose": True})
_PUSH_DOWN = Cure("Push Down into the Data", "bake", {"push_down": True})
_OVER_BUDGET = {ANY: warns("That is over your budget.")}
_ON_ROOTS = warns("The roots come in with that rotation or scale, and so does whatever is attached to them.")
_NUMBERED = {"unreal": warns("Unreal warns, and numbers the later one.")}
_CLIPS_TOO = "Clips in other files need the same cure."

FIT = {
    # Skins
    "many-weights": Rule(
        "note",
        "Vertices with too many weights",
        {
            "unity": drops("Unity keeps the 4 largest, unless Skin Weights is raised.", 4),
            "three.js": drops("three.js keeps the 4 largest.", 4),
            "roblox": drops("Roblox allows 4.", 4),
            "godot": drops("Godot keeps the 8 largest.", 8),
            "unreal": drops("Unreal keeps 12.", 12),
        },
    ),
    "unweighted-vertices": Rule(
        "warning",
        "Skinned vertices with no weight",
        {ANY: shows_wrong("They stay behind when the bones move, or follow the first bone.")},
        Cure("paint their weights, and export again"),
    ),
    "weight-sums": Rule(
        "note",
        "Weights that do not add up to 1",
        {ANY: warns("A program that scales them bends the skin otherwise than one that does not.")},
    ),
    "empty-skin": Rule("warning", "Skins with no weight", {"unreal": loses("Unreal fails on the skeletal mesh.")}),
    "bind-pose": Rule(
        "note",
        "Skins without a valid bind pose",
        {"unreal": warns("Unreal warns, and may take frame 0 as the rest pose.")},
        _BIND_POSE,
    ),
    "bind-pose/bones": Rule(
        "note",
        "Bones that are missing from the bind pose",
        {"unreal": warns("Unreal warns, and takes their place from elsewhere.")},
        _BIND_POSE,
    ),
    # The hierarchy
    "several-roots": Rule(
        "warning",
        "Skins with several root bones",
        {"unreal": loses(f"Unreal fails on the skeletal mesh. {_CLIPS_TOO}")},
        Cure("Add a Root Bone", "rig", {"root": "root"}),
    ),
    "extra-root": Rule(
        "note", "Empties above a skeleton", {"unreal": warns(f"Unreal makes a root bone of the empty. {_CLIPS_TOO}")}
    ),
    "turned-roots": Rule(
        "note",
        "Roots that are turned or scaled",
        dict.fromkeys(["unity", "unreal", "godot", "three.js", "roblox"], _ON_ROOTS),
        _PUSH_DOWN,
    ),
    "geometric-offset": Rule(
        "note",
        "Meshes with an offset from their pivot",
        {"blender": warns("Blender moves the object's origin, so its pivot is lost.")},
        Cure("reset the transform where it was made (Reset XForm in 3ds Max), and export again"),
    ),
    "geometric-offset/instances": Rule(
        "warning",
        "Instances with different offsets from their pivots",
        dict.fromkeys(
            ["three.js", "godot"], shows_wrong("three.js and Godot give all instances the offset of the first.")
        ),
        Cure("make the instances unique where they were made, and export again"),
    ),
    # Names
    "bone-name-clash": Rule(
        "warning",
        "Bones that share a name",
        {
            "unreal": loses("Unreal renames one, or fails on the skeleton."),
            "three.js": shows_wrong("three.js plays the animation of both on the first."),
        },
    ),
    "name-clash": Rule("note", "Models that share a name", _NUMBERED),
    "name-clash/animated": Rule(
        "note",
        "Animated models that share a name",
        _NUMBERED | {"three.js": shows_wrong("three.js plays the animation of both on one.")},
    ),
    "name-clash/shapes": Rule(
        "warning",
        "Meshes with animated shapes that share another model's name",
        _NUMBERED | {"three.js": refuses("three.js looks for the shapes on the other model, and stops.")},
    ),
    "name-encoding": Rule(
        "note", "Names that are not UTF-8", {ANY: shows_wrong("The letters outside ASCII come out as other signs.")}
    ),
    "collision-name": Rule(
        "warning",
        "Meshes that are named like a collider by chance",
        {"unreal": loses("Unreal takes the static mesh for a collider, and does not draw it.")},
    ),
    # Meshes
    "no-normals": Rule(
        "note",
        "Meshes without normals",
        {ANY: warns("The program makes up its own or shades flat, so hard and soft edges may differ.")},
        Cure("export again with normals"),
    ),
    "no-uvs": Rule(
        "note",
        "Meshes without UVs",
        {"unreal": warns("Unreal warns, and makes up a UV set.")},
        Cure("unwrap the mesh, and export again"),
    ),
    "no-uvs/textured": Rule(
        "warning",
        "Textured meshes without UVs",
        {ANY: shows_wrong("The texture shows as one color.")},
        Cure("unwrap the mesh, and export again"),
    ),
    "many-uv-sets": Rule(
        "note",
        "Meshes with too many UV sets",
        {
            "unreal": drops("Unreal keeps 8, and 4 of a skinned mesh.", 8),
            "godot": drops("Godot keeps 8.", 8),
            "roblox": drops("Roblox allows one.", 1),
        },
    ),
    "no-smoothing": Rule(
        "note",
        "Meshes without smoothing groups",
        {"unreal": warns("Unreal warns, and needs them if it is told to compute normals.")},
        Cure("export again with smoothing groups (in Blender, Smoothing: Face)"),
    ),
    "degenerate-faces": Rule(
        "note",
        "Faces with no area, or with an edge of no length",
        {
            "unity": drops("Unity may discard such a face, which leaves a hole."),
            "unreal": drops("Unreal removes the triangles that have no area."),
            "blender": warns("Blender keeps or removes them, and cannot shade them."),
        },
        Cure("merge their vertices by distance, and export again"),
    ),
    "large-mesh": Rule(
        "warning",
        "Meshes with too many triangles",
        {"roblox": loses("Roblox takes 20,000 in one mesh.", 20_000)},
        Cure("split or reduce the mesh, and export again"),
    ),
    "several-materials": Rule(
        "note",
        "Meshes with several materials",
        {"roblox": drops("Roblox allows one on a mesh.")},
        Cure("split the mesh by material, and export again"),
    ),
    # Materials
    "invisible-material": Rule(
        "warning",
        "Materials that are wholly transparent",
        dict.fromkeys(["blender", "three.js", SDK], shows_wrong("The faces cannot be seen.")),
    ),
    "invisible-material/blender": Rule(
        "warning",
        "Materials that come in invisible",
        {"blender": shows_wrong("Blender's Python importer takes the transparent color for the transparency.")},
    ),
    "unclear-opacity": Rule(
        "warning",
        "Materials with an unclear opacity",
        dict.fromkeys(
            ["blender", "three.js", SDK],
            warns("The SDK also goes by the transparent color, and Blender and three.js do not, so they differ."),
        ),
    ),
    "metallic-material": Rule(
        "note",
        "Materials that come in as metal",
        {"blender": shows_wrong("Blender takes the reflection factor for metalness, though nothing is reflected.")},
    ),
    "texture-by-name": Rule(
        "warning",
        "Textures that are not at their path",
        {ANY: drops("Only a program that also looks by name finds the image.")},
        Cure("Point to the Images", "textures", {"relative": True}),
    ),
    # Takes
    "empty-take": Rule(
        "note",
        "Takes with no keys",
        dict.fromkeys(["unity", "unreal", "three.js", "roblox"], warns("It gives an empty clip, or none.")),
    ),
    "take-without-length": Rule(
        "warning",
        "Takes that state no length",
        {"unreal": loses("Unreal does not import the take.")},
    ),
    "late-take": Rule(
        "note",
        "Takes that start late",
        {
            "godot": shows_wrong("In Godot the clip begins with a pause, unless Trimming is on."),
            "three.js": shows_wrong("In three.js the clip begins with a pause."),
        },
    ),
    "part-frame-take": Rule(
        "warning",
        "Takes that end between two frames",
        {"unreal": loses("Unreal does not import the take, unless it is told to snap to a frame.")},
    ),
    "part-frame-take/30": Rule(
        "note",
        "Takes that end between two frames at 30 fps",
        {"unreal": warns("Unreal does not import the take if it samples at 30 fps, as it often does.")},
    ),
    "fine-keys": Rule(
        "warning",
        "Keys that are closer together than frames",
        dict.fromkeys(["blender", SDK], warns("A program that plays or samples the file's frames skips keys.")),
    ),
    "curved-keys": Rule(
        "note",
        "Takes with eased or stepped keys",
        dict.fromkeys(["blender", "three.js"], shows_wrong("It goes straight from key to key.")),
    ),
    "layered-take": Rule(
        "note",
        "Takes with several layers",
        {
            "three.js": drops("three.js keeps the first layer."),
            "blender": shows_wrong("Blender makes an action of each layer, and does not blend them."),
        },
        Cure("merge the layers where they were made, and export again"),
    ),
    "several-takes": Rule(
        "note",
        "Several takes in one file",
        {"roblox": drops("Roblox imports one.")},
        Cure("Split into Files", "takes", {"split": Ask("DIR")}),
    ),
    # The user's budgets
    "max-triangles": Rule("error", "Too many triangles", _OVER_BUDGET, Cure("reduce it, and export again"), True),
    "max-bones": Rule(
        "error", "Too many bones", _OVER_BUDGET, Cure("take bones out with `rig --drop-leaves` or `remove`"), True
    ),
}
