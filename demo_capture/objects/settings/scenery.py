"""Settings for finding the things of a clip that stay put."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlateSettings:
    """The first frame with all that moves painted out."""

    hand_margin_spans: float = 1 / 6
    hand_search_s: float = 6.0
    step_frames: int = 3
    most_arm_share: float = 0.02
    hand_blur_px: int = 5
    margin_px: int = 4
    margin_sizes: float = 1 / 6


@dataclass(frozen=True)
class ScenerySettings:
    """The things that stay put."""

    points: int = 52
    """Each point costs a run of the decoder."""
    worktop_share: float = 0.05
    """Of the picture."""
    worktop_spans: float = 3.5
    same_shape_share: float = 0.68
    arm_margin_spans: float = 0.06
    stackable_shape_share: float = 0.544
    taken_share: float = 0.4
    quality_power: float = 0.25
    whole_slack_quality: float = 0.1
    stop_grid_px: int = 8
    support_step_sides: float = 0.75
    """From the middle of a change to where its support or its case is sought."""
    support_overlap: float = 0.2
    window_drop_heights: float = 1 / 3
    scrap_spans: float = 0.2
    arm_likeness: float = 0.5
    finger_spans: float = 0.15
    painted_in_likeness: float = 0.9
    worktop_overlap: float = 0.6
    sure_worktop_ratio: float = 3
    """So many times `worktop_share`, a region needs no other sign of being a worktop."""
    load_share: float = 0.6
    left_over_share: float = 0.4
    before_the_end_s: float = 0.7
    hidden_share: float = 0.2
    unshaded_heights: float = 0.4
    in_place_share: float = 0.5
    """Of its edges."""
    usual_mover_spans: tuple[float, float] = (0.3, 1.0)
    """For a clip in which nothing moves."""
    bystander_sizes: tuple[float, float] = (0.4, 3.0)
    """Of the smallest and of the largest thing that moves."""
