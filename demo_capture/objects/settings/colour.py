"""Settings for blocks that are known by colour alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BlockSettings:
    """Which regions are blocks. Levels are of colours with the shade taken out."""

    side_shares: tuple[float, float] = (0.015, 0.3)
    """Of the picture's longer side."""
    same_paint_levels: float = 11.0
    same_ground_levels: float = 12.0
    least_contrast_levels: float = 8.0
    plain_contrast_levels: float = 22.0
    """Shadows and creases do not reach it."""
    like_sizes: float = 2.0
    blob_reach_spans: float = 0.75
    alongside_spans: float = 0.45
    most_proposals: int = 24
    graph_cut: tuple[float, int, int] = (0.5, 25, 20)
    """Felzenszwalb's sigma, k and least area."""
    vivid_levels: float = 30
    vivid_slack_ratios: tuple[float, float] = (2.0, 0.5)
    """How much more the shading and the hue of so vivid a paint may differ."""
    least_skin_share: float = 0.02
    """Of the density of the commonest colour of skin."""
    hand_margin_px: int = 8
    thread_px: int = 2
    twin_areas: tuple[float, float] = (1 / 3, 2.0)
    twin_thread_sizes: float = 0.125
    twin_solidity: float = 0.88
    ground_ring_sizes: tuple[float, float] = (0.2, 0.8)
    ring_gap_px: int = 3
    ring_sizes: float = 0.25
    contrast_quantile: float = 0.3
    picture_edge_px: int = 3
    cut_off_width_heights: float = 2
    most_length_widths: float = 5
    least_solidity: float = 0.62
    mark_areas: float = 0.25
    like_contrast_share: float = 0.8
    before_leaving_s: float = 1
    after_landing_s: float = 0.5
    far_end_reach_spans: float = 1.5
    frames_checked: int = 5


@dataclass(frozen=True)
class PaintSettings:
    """The colours of each block. A gain multiplies them, as shade or light would."""

    most_samples: int = 20_000
    kernel_cells: int = 7
    hue_blur_cells: float = 0.9
    lightness_blur_cells: float = 1.0
    shading_gains: tuple[float, ...] = (0.6, 0.72, 0.85, 0.93, 1.0, 1.0, 1.06, 1.15, 1.3, 1.5, 1.7)
    """Up to a top face that is hidden at first, and much brighter than the sides."""
    shadow_gains: tuple[float, ...] = (0.55, 0.7, 0.85, 1.0, 1.0, 1.0)
    box_slack_sizes: float = 0.2
    same_colour_likeness: float = 0.5
    skin_weight: float = 0.5
    focus: float = 3
    """How steeply a pixel's weight falls towards the rim of a box."""
    middle_focus: float = 9
    other_block_weight: float = 0.5
    ground_weight: float = 1.5
    least_outline_share: float = 1e-3
    """Of the density of a block's commonest colour."""
    ground_ring_sizes: tuple[float, float] = (0.1, 0.7)
    hidden_weight: float = 0.2
    rival_weight: float = 2
    rival_power: float = 4
    """How harshly a colour is discounted that is also common around a box."""
    speck_sizes: float = 1 / 30
    least_piece_areas: float = 0.05
    background_gap_px: int = 3
    nearby_sizes: float = 1
    room_weight: float = 2
    """The room's colours are spread thin, so each of them counts for more."""
    least_label_share: float = 2e-4
    """Of the density of a label's commonest colour."""
    skin_gains: tuple[float, ...] = (0.8, 1.0, 1.15)
    hand_margin_px: int = 6


@dataclass(frozen=True)
class RestSettings:
    """Blocks from one resting place to the next."""

    still_s: float = 0.19
    memory_s: float = 2.0
    redraw_s: float = 0.3
    least_exposed_share: float = 0.15
    present_share: float = 0.55
    vacated_share: float = 0.35
    least_blob_areas: float = 0.2
    most_blob_areas: float = 6.0
    """Of a block's area when last seen whole. It may be half hidden, or have come much nearer."""
    most_uncovered_areas: float = 4.0
    """Of its first area. From a steep camera, a block that carries another shows only a strip."""
    clearest_of_frames: int = 30
    thinnest_skin_px: int = 2
    """The blurred rim of a red or orange block has the colour of skin, but is thin."""
    touch_grips: float = 1.5
    """A touch is at most so many times as far as a grip."""
    clear_sizes: float = 0.125
    most_hidden_share: float = 0.03
    found_hand_spans: float = 0.5
    unfound_hand_sizes: float = 0.2
    unfound_hand_areas: float = 0.12
    grip_sizes: float = 0.25
    grip_spans: float = 0.16
    most_carried_frames: int = 300
    claim_margin_px: int = 3
    uncovering_share: float = 0.6
    uncovered_margin_px: int = 2
    least_blob_solidity: float = 0.5
    still_under_skin_s: float = 1.8
    """After this, the skin at a still blob is taken for no hand. It must be under `memory_s`."""
    least_redrawn_areas: float = 0.5
    whole_areas: float = 0.6
    same_taker_rightness: float = 0.5
    same_hand_rightness: float = 0.7
    """How far two guesses at one hand's side may differ, from 0 for left to 1 for right."""
    redraw_sizes: float = 0.7
    still_overlap: float = 0.8
    uncovered_shares: tuple[float, float] = (0.75, 0.4)
    """How much of the earlier and of the later blob is in both, as a hand uncovers a block."""
    hole_sizes: float = 0.04
    thread_sizes: float = 1 / 18
    grip_quantile: float = 0.2
    withdrawn_spans: float = 0.06
