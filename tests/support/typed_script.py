"""A user's script, for mypy alone: `.ci/typecheck` fails if a type is not as asserted, or an `ignore` is unused."""

from typing import assert_type

import fbx_raw

doc = fbx_raw.load("hero.fbx")
for take in fbx_raw.takes(doc):
    assert_type(take, fbx_raw.TakeInfo)
    assert_type(take.name, str)
assert_type(fbx_raw.takes(doc, drop="x").notes, list[str])
assert_type(fbx_raw.textures(doc), list[fbx_raw.Texture])
assert_type(fbx_raw.textures(doc, destination="out/hero.fbx"), list[fbx_raw.Texture])
assert_type(fbx_raw.textures(doc, embed=True), fbx_raw.Changes)
assert_type(fbx_raw.fix(doc, up="Z", unit=2.54)[0], fbx_raw.Change)
assert_type(fbx_raw.apply(doc, fbx_raw.load_recipe("steps.toml")), fbx_raw.Changes)
assert_type(fbx_raw.load_recipe("steps.toml"), fbx_raw.Recipe)
assert_type(fbx_raw.sizes(doc).objects[0], fbx_raw.Share)
assert_type(fbx_raw.measure(doc).suggestions[0], fbx_raw.Suggestion)
assert_type(fbx_raw.check(doc)[0], fbx_raw.Finding)

fbx_raw.bake(doc, upp="Z")  # type: ignore[call-arg]
fbx_raw.rename(doc, "a", 1)  # type: ignore[arg-type]
fbx_raw.takes(doc, drop=1)  # type: ignore[call-overload]
fbx_raw.nothing(doc)  # type: ignore[attr-defined]

scene = doc.scene
hand = scene.find("Hand", kind="Model")
assert hand and hand.mesh
socket = scene.create("Model", "Socket", parent=hand)
socket.props["Lcl Translation"], socket.parent = (0, 10, 0), None
hand.mesh.vertices = [[0.0, 0.0, 0.0]]
assert_type(scene.create("Material", "Paint", parent=hand), fbx_raw.Material)
assert_type(scene.duplicate(socket), fbx_raw.Model)
walk = scene.takes["Walk"]
walk.name = "Run"
if curve := walk.curve(hand, "Lcl Rotation", "X"):
    assert_type(curve.at(0.25), float)
scene.delete(socket)
scene.delete([walk, hand])
scene.delete("Hand")  # type: ignore[arg-type]
