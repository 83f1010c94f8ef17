"""Settings for telling what things are, and where."""

from dataclasses import dataclass

from world_model.ontology import CAMERA_PITCH_DEGREES


@dataclass(frozen=True)
class JudgeSettings:
    """What bears what."""

    beam_histories: int = 40
    support_weights: tuple[float, float, float] = (1, 1, 0.1)
    pier_weights: tuple[float, float, float] = (0.3, 0, 1)
    """How far on, in and across each agree with being borne so."""
    across_weight: float = 0.3
    raised_weight: float = 0.1
    lower_in_tower_weight: float = 0.7
    """How far those relations, and any to what is lower in its tower, agree with no support."""
    least_chance: float = 0.02
    """No outline rules anything out, since it may be wrong."""
    off_table_chance: float = 0.1
    """That something in the room behind bears an object."""
    stacking_odds: float = 2.0
    """People put a block on its like more often than right behind it."""
    plumb_widths: float = 0.35
    """How far apart the middles of two blocks of one tower may seem."""
    sure_chance: float = 0.65
    sure_scenery_chance: float = 0.52
    together_frames: int = 12
    """What two hands set down together may be seen at rest in either order."""
    flat_height_widths: float = 0.6
    piers_overlap_widths: float = 0.5
    pier_inset_widths: float = 0.2
    """How far a bridge's middle is at least from that of each pier."""
    near_px: int = 2
    near_sizes: float = 0.2
    """The judge has learned only from pairs that are so near."""
    room_odds: float = 4
    """That a still thing which is not plainly an object is a part of the room."""
    least_support_sizes: float = 0.3


@dataclass(frozen=True)
class NounSettings:
    """Which things are plain blocks, and what the others are called."""

    crop_px: int = 64
    crop_sides: float = 1.15
    same_hue_degrees: float = 14
    least_saturation: float = 0.35
    least_fill_share: float = 0.4
    most_fill_share: float = 0.88
    """Of the crop. Under a warm lamp the table has a thing's hue too, and fills the crop."""
    hexagon_share: float = 0.91
    """Of an angular outline. The best hexagon in an ellipse has 83% of its area."""
    least_solidity: float = 0.9
    own_saturation_share: float = 0.6
    least_chance: float = 0.65
    holder_chance: float = 0.3
    seen_hollow_odds: float = 4
    """In favour of a hollow thing's noun, if the judge saw something go into it."""
    small_load_widths: float = 0.7
    view_sides: tuple[float, float] = (1.2, 1.6)
    """Of the box. A close crop shows the texture, and only a wide one tells a bowl from an egg."""


@dataclass(frozen=True)
class DescriptorSettings:
    """An object in another picture."""

    closeness: float = 2
    """How many times nearer than for an outline the network looks."""
    hue_bins: int = 24
    grey_bins: int = 4
    vivid_saturations: tuple[float, float] = (0.12, 0.3)
    """The saturations between which a pixel goes from grey to having a hue."""
    least_hue_brightness: float = 0.12
    shape_weight: float = 0.3
    position_weight: float = 0.05
    """Only enough to settle a tie between two of a kind."""
    blur_bins: float = 0.7


@dataclass(frozen=True)
class EstimateSettings:
    """What is assumed for sizes and positions in metres."""

    hand_span_m: float = 0.14
    """Of an adult's hand as it works on a table, which is seldom flat to the camera."""
    width_m: float = 0.06
    """Of the middling object, for a picture with no hand in it."""
    pitch_degrees: float = CAMERA_PITCH_DEGREES
    """How far the camera is taken to look down."""
    thinnest_widths: float = 0.1
    surface_height_widths: float = 0.02
    container_height_depths: float = 1 / 3
