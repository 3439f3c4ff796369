"""The box, the person and the axes that the viewport draws for the Axes page."""

from fbx_raw.scene.settings import Settings
from fbx_raw.view.preview import predict_space
from fbx_raw.view.preview.stage import Caption, kept_apart, stage_for


def test_the_stage_follows_the_choices(doc):
    def labels(tool, **options):
        stage = stage_for(((0, 0, 0), (100, 200, 300)), *predict_space(Settings(doc), tool, options))
        return [text for _, _, text in stage.labels]

    assert labels("fix") == ["1 m wide", "3 m deep", "2 m tall", "1.8 m", "X", "Y up", "Z front"]
    assert labels("fix", made_in="blender")[2::3] == ["300 m tall", "Y back"]
    assert labels("bake", preset="blender")[2::4] == ["2 m tall", "Z up"]


def test_captions_move_only_as_far_as_they_must():
    def bottoms(*captions):
        return [caption.bottom for caption in kept_apart([Caption(*caption) for caption in captions], 10)]

    assert bottoms((0, 0, 50), (50, 0, 50), (-20, 0, 20), (0, 10, 50)) == [0, 0, 0, 10]
    assert bottoms((0, 0, 50), (49, 3, 50), (-19, -3, 20)) == [0, 10, -10]
    assert sorted(bottoms(*[(0, 0, 50)] * 5)) == [-20, -10, 0, 10, 20]
