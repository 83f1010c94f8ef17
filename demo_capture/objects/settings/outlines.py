"""Settings for outlining objects in one picture."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MaskSettings:
    """What the network is asked, and which of its masks are kept."""

    tiles: int = 8
    """Of the network, for a whole picture."""
    salient_share: float = 0.25
    window_sides: float = 3.0
    least_window_px: int = 110
    least_stability: float = 0.7
    hopeless_quality: float = 0.3
    least_quality: float = 0.6
    graph_cut: tuple[float, int, int] = (0.6, 120, 50)
    """Felzenszwalb's sigma, k and least area. They give a pale thing on a pale table a point."""
    least_tiles_share: float = 0.7
    full_radius_px: int = 6
    """A point in a thinner region is worth less."""
    salience_step_px: int = 4
    salience_side_share: float = 0.25
    """Of the picture's longer side."""
    least_box_overlap: float = 0.2
    """Times the quality. With less, a drawn box is its own outline."""
    points_per_recheck: int = 6
    first_rechecks: int = 4
    most_whole_areas: float = 10
    """A doubted part of a larger mask may be a thing of its own."""
    speck_areas: float = 0.15


@dataclass(frozen=True)
class DiscoverySettings:
    """Objects among the table, shadows, parts and groups."""

    least_solid_share: float = 0.4
    shade_hue_levels: float = 5.0
    crisp_ratio: float = 2.3
    """Of an edge's steepness to what a blur leaves of it. For a shadow it is near 1."""
    corner_backdrop_share: float = 0.06
    table_share: float = 0.08
    """Both are of the picture."""
    highest_table_share: float = 0.42
    """How far down the picture the middle of a table is at least. A wall's is higher."""
    middle_box_shares: tuple[float, float, float, float] = (0.2, 0.4, 0.8, 0.95)
    """Of the picture's sides: the box that a table fills best."""
    wall_penalty_share: float = 0.3
    """What runs out of the top of the picture has mostly taken in the wall."""
    table_rise_heights: float = 0.25
    table_likeness: float = 0.7
    ring_px: int = 4
    ring_sizes: float = 0.125
    top_face_height_widths: float = 0.6
    top_face_body_heights: float = 1.3
    top_face_widths: tuple[float, float] = (0.6, 1.15)
    top_face_chroma_share: float = 0.5
    plain_group_slack_quality: float = 0.03
    group_slack_quality: float = 0.12
    """How much worse than a group its members may be."""
    least_member_areas: float = 0.08
    members_shared_share: float = 0.4
    least_stacked_widths: float = 0.4
    most_stacked_widths: float = 1.6
    most_stacked_areas: float = 3
    table_back_heights: float = 0.3
    """What starts lower on the table than this is on it."""
    grounded_foot_share: float = 0.3
    foot_heights: float = 0.3
    least_foot_px: int = 4


@dataclass(frozen=True)
class PhotoSettings:
    """Objects in one picture, with no move to vouch for them."""

    points: int = 128
    close_ups: int = 30
    small_px: int = 90
    """A smaller thing in a photo gets a close-up."""
    object_shares: tuple[float, float] = (0.0005, 0.2)
    """Of the picture."""
    stalk_share: float = 0.2
    """Beside the thing that it touches, the area of a stalk or a handle."""
    table_centre_shares: tuple[float, float] = (0.5, 0.58)
    """Of the picture's sides."""
    interest_reach_share: float = 0.15
    """So far from there, a point is of half the interest."""
    hand_share: float = 0.4
    most_stain_quality: float = 0.9
    stain_likeness: float = 0.3
    close_up_point_heights: tuple[float, ...] = (0.15, 0.5, 0.85)
    least_content_quality: float = 0.8
    least_content_areas: float = 0.02
    most_content_areas: float = 0.45
    most_content_widths: float = 0.75
    lowest_content_heights: float = 0.7
    ring_gap_px: int = 3
    ring_px: int = 7
    ring_sizes: float = 0.25
    ring_top_heights: float = 0.7
    ring_table_share: float = 0.35
    """Of the ring around a thing's foot, if the thing stands on the table."""
    least_tower_widths: float = 0.6
    borne_foot_share: float = 0.8
    least_lone_quality: float = 0.72
    """Of a thing that is no part of a tower."""


@dataclass(frozen=True)
class PointingSettings:
    """The object that a user clicks on."""

    largest_share: float = 0.3
    """Of the picture. A larger region is the table or a wall."""
    tiles: tuple[int, int] = (2, 2)
    slack_quality: float = 0.08
    """Of outlines so nearly as good, the largest is taken: the bowl, and not its bottom."""
