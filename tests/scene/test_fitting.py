"""Making a model stand and move as given."""

import numpy as np
import pytest
from consistency import missing_ids
from scene_writer import Scene

from fbx_raw import FbxError, dumps, loads
from fbx_raw.scene.animation.building import NewTrack, add_tracks
from fbx_raw.scene.animation.fitting import TOLERANCE, fit, transform_keys, write_fits
from fbx_raw.scene.animation.keys import CONSTANT, Extrapolation, Keys
from fbx_raw.scene.animation.playback import Playback
from fbx_raw.scene.space.decomposing import LocalSpace, channels_of, locals_under, stand
from fbx_raw.scene.space.reach import Reach
from fbx_raw.scene.space.rotations import rotation_matrices
from fbx_raw.scene.space.transforms import affine

TIMES = np.linspace(0, 1, 401)
AWKWARD = {
    "RotationActive": 1,
    "PreRotation": (10, -40, 25),
    "PostRotation": (5, 15, -70),
    "RotationPivot": (1, 2, 3),
    "RotationOffset": (0, 1, 0),
    "ScalingPivot": (-2, 0, 1),
    "ScalingOffset": (1, 1, 0),
}


def two_models(**properties):
    """`Lead` is animated with cubic keys, and `Follower` is not."""
    writer = Scene()
    lead = writer.mesh("Lead")
    writer.mesh("Follower", **properties)
    writer.animate(lead, "Lcl Translation", [0, 4, 1])
    writer.animate(lead, "Lcl Rotation", [0, 100, 250])
    scene = writer.document().scene
    return scene, *scene.models, scene.takes[0]


def follow(scene, lead, follower, take):
    fitted = fit(follower, take, lambda at: lead.local_matrix(take, at), transform_keys([lead], take), Reach(scene))
    write_fits([fitted])
    return fitted


@pytest.mark.parametrize("order", range(6))
def test_matrices_give_back_their_channels_through_whole_turns_and_past_the_poles(order):
    _, _, model, _ = two_models(RotationOrder=order, **AWKWARD)
    channels = np.array([1, 2, 3, 10, 20, 30, 1, -2, 3]) + TIMES[:, None] * [5, 0, 1, 700, -410, 290, 1, 0, 0]
    space = LocalSpace.of(model)
    assert np.allclose(space.channels(space.matrices(channels), channels[0]), channels, atol=1e-4)
    assert np.allclose(space.matrices(channels_of(model, Playback()))[0], model.local_matrix())


@pytest.mark.parametrize("inherits", range(3))
def test_a_model_stands_where_it_is_told_however_it_inherits_scale(inherits):
    _, parent, model, _ = two_models(InheritType=inherits, Lcl_Rotation=(20, 30, 40), Lcl_Scaling=(1, 2, 0), **AWKWARD)
    parent.props["Lcl Scaling"], model.parent = (2, 3, 4), parent
    wanted = model.world_matrix()
    model.props["Lcl Rotation"] = model.props["Lcl Translation"] = model.props["Lcl Scaling"] = (7, 7, 7)
    stand(model, locals_under(model, parent, wanted[None], Playback())[0])
    assert np.allclose(model.world_matrix(), wanted)


def test_shear_is_refused():
    _, _, model, _ = two_models()
    with pytest.raises(FbxError, match="shear"):
        stand(model, affine(np.diag([1, 2, 1]) @ rotation_matrices(np.array([[0, 0, 30.0]]))[0]))


def test_fitted_keys_hold_between_keys_and_the_error_is_told():
    scene, lead, follower, take = two_models(RotationOrder=4, **AWKWARD)
    fitted = follow(scene, lead, follower, take)
    saved = loads(dumps(scene.document)).scene
    lead_points, points = (model.world_points("Take", TIMES) for model in saved.models)
    worst = np.linalg.norm(points - lead_points, axis=2).max()
    assert 0 < worst <= 1.1 * fitted.error <= 1.5 * TOLERANCE * Reach(scene).size
    assert set(follower.tracks) == {"Lcl Translation", "Lcl Rotation"}
    assert not missing_ids(scene.document)


def test_a_model_that_moves_so_already_is_left_alone():
    scene, lead, _, take = two_models()
    assert follow(scene, lead, lead, take).error < 1e-9 and not scene.document.changes


def test_steps_stay_steps():
    scene, follower, lead, take = two_models()
    rate = scene.settings.ticks_per_second
    keys = Keys.linear(rate, [0, 0.5, 1], [0, 90, 10])._replace(interpolations=np.full(3, CONSTANT, np.int32))
    add_tracks([NewTrack(take.layers[0], lead, "Lcl Rotation", [keys] * 3)])
    follow(scene, lead, follower, take)
    fitted = take.curve(follower, "Lcl Rotation", "X").keys
    assert fitted.ticks.tolist() == keys.ticks.tolist() and (fitted.interpolations[:2] == CONSTANT).all()
    assert np.allclose(follower.world_matrix(take, TIMES), lead.world_matrix(take, TIMES), atol=1e-6)


def test_a_curve_that_repeats_is_followed_for_the_whole_take():
    scene, follower, lead, take = two_models()
    keys = Keys.linear(scene.settings.ticks_per_second, [0, 0.3333], [0, 9])._replace(after=Extrapolation("R"))
    add_tracks([NewTrack(take.layers[0], lead, "Lcl Translation", [keys] * 3)])
    follow(scene, lead, follower, take)
    assert np.allclose(follower.world_matrix(take, TIMES), lead.world_matrix(take, TIMES), atol=1e-3)
    assert take.curve(lead, "Lcl Translation", "Z").at(0.5) == pytest.approx(4.5, abs=0.01)
