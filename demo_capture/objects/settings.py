"""The thresholds by which objects are outlined, followed and judged. Weights are in `fitted/`.

A span is the greatest extent of a hand in the picture, and a size is the side of a square with an
outline's area. Levels are of 255, in Lab colours. A quality is SAM's guess at a mask's overlap with
the truth, and a likeness is of two colour histograms. Those two, chances and shares go up to 1.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Outlines.
    tiles: int = 8
    """Of the network, for a whole picture."""
    photo_points: int = 128
    scenery_points: int = 52
    """Each point costs a run of the decoder."""
    photo_close_ups: int = 30
    small_px: int = 90
    """A smaller thing in a photo gets a close-up."""
    photo_object_shares: tuple[float, float] = (0.0005, 0.2)
    stalk_share: float = 0.2
    """Beside the thing that it touches, the area of a stalk or a handle."""
    salient_share: float = 0.25
    window_sides: float = 3.0
    least_window_px: int = 110
    least_area_px: int = 40
    least_stability: float = 0.7
    hopeless_quality: float = 0.3
    least_quality: float = 0.6
    doubted_quality: float = 0.75
    plain_quality: float = 0.87
    same_mask_share: float = 0.8
    nested_share: float = 0.7
    convex_share: float = 0.85
    least_solid_share: float = 0.4
    edge_px: int = 6
    faint_edge_levels: float = 4.1
    strong_edge_levels: float = 9.0
    shade_hue_levels: float = 5.0
    crisp_ratio: float = 2.3
    """Of an edge's steepness to what a blur leaves of it. For a shadow it is near 1."""
    other_likeness: float = 0.4
    same_likeness: float = 0.6
    skin_likeness: float = 0.85
    smallest_spans: float = 0.08
    largest_spans: float = 2.5

    # The table and the room, as shares of the picture.
    backdrop_share: float = 0.33
    corner_backdrop_share: float = 0.06
    table_share: float = 0.08
    highest_table_share: float = 0.42
    """How far down the picture the middle of a table is at least. A wall's is higher."""
    worktop_share: float = 0.05
    worktop_spans: float = 3.5

    # Hands.
    reach_spans: float = 0.25
    """How far from an object a fingertip's landmark may be while the finger touches it."""
    unseen_hand_spans: float = 0.35
    """A hand that grips is often missed, so one that is not seen counts as this near."""
    slow_spans_per_s: float = 0.5
    stop_spans_per_s: float = 1.2
    haste_s: float = 0.12
    """A hand that hurries past counts as so much of its way farther off."""
    forearm_spans: float = 2.5
    far_hand_spans: float = 1.5
    lost_hand_spans: float = 0.7
    """From a cell, hands count as no farther than the first, and as the second while unseen."""
    arm_margin_s: float = 0.8

    # Changes.
    steady_s: float = 0.25
    """A cell that keeps its colour so long shows something at rest."""
    steady_levels: float = 4.0
    changed_levels: float = 7.0
    search_s: float = 3.0
    """How far from a change its clearest frames are sought."""
    first_looks: int = 14
    looks_per_s: float = 2.0
    """The network looks at `first_looks` changes in any clip, and at so many more."""
    glance_looks: float = 0.2
    """The cost of a site that needs no network."""
    vanished_looks: int = 4
    looks_away_s: tuple[float, ...] = (9, 4, 2.4, 1.2)
    """How far from a change its other end is sought."""
    halfway_s: float = 0.35
    """While a hand takes one thing, a part of it shows for less than this."""
    part_share: float = 0.85
    """The most of a group's outline that one of its two things has."""
    fruitless_share: float = 0.3
    """It stops once so many of those in a row have found nothing."""
    least_hint_share: float = 0.2
    """Of the best hint's worth. The other end of a move is sought in any case."""
    least_change_chance: float = 0.05
    drawer_chance: float = 0.3
    settled_merit: float = 0.8
    doubt_chance: float = 0.5
    """A change that no move explains is warned of from this chance on."""
    plain_chance: float = 0.6
    lone_chance: float = 0.8
    """From this chance on, a change is a move even if its other end is not seen."""
    sure_change_chance: float = 0.9

    # Carries.
    least_leg_score: float = 0.3
    clear_leg_score: float = 0.4
    good_leg_score: float = 0.65
    """Under this, a better outline of either end is sought by the other's colours."""
    long_carry_s: float = 12.0
    nudge_sizes: float = 0.55
    nudge_spans: float = 0.3
    """An object that shifts less than either was only set straight."""
    same_place_share: float = 0.3
    same_shape_share: float = 0.68
    slide_sizes: float = 0.08
    """How far a thing that is pushed strays from a straight line."""
    least_drawer_spans: float = 0.7
    far_camera_px: int = 48
    least_unit_spans: float = 0.3

    # Blocks that are known by colour alone. Their levels are of colours with the shade taken out.
    block_side_shares: tuple[float, float] = (0.015, 0.3)
    """Of the picture's longer side."""
    same_paint_levels: float = 11.0
    same_ground_levels: float = 12.0
    least_contrast_levels: float = 8.0
    plain_contrast_levels: float = 22.0
    """Shadows and creases do not reach it."""
    like_sizes: float = 2.0
    blob_reach_spans: float = 0.75
    alongside_spans: float = 0.45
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

    # The judge.
    beam: int = 40
    as_the_support: tuple[float, float, float] = (1, 1, 0.1)
    as_a_pier: tuple[float, float, float] = (0.3, 0, 1)
    """How far on, in and across each agree with being borne so."""
    across_alone: float = 0.3
    raised_on_table: float = 0.1
    under_its_support: float = 0.7
    """How far those stances, and any to what is lower in its tower, agree with not being borne."""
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
    roomy_widths: float = 1.5
    """A thing so much wider than its load has room for another."""
    together_frames: int = 12
    """What two hands set down together may be seen at rest in either order."""
