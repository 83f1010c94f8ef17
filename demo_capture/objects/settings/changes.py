"""Settings for finding what comes and goes in a clip."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HandSettings:
    """Hands, arms and their skin."""

    unseen_hand_spans: float = 0.35
    """A hand that grips is often missed, so one that is not seen counts as this near."""
    slow_spans_per_s: float = 0.5
    haste_s: float = 0.12
    """A hand that hurries past counts as so much of its way farther off."""
    forearm_spans: float = 2.5
    arm_margin_s: float = 0.8
    unseen_side_spans: float = 1
    """A hand that is not seen counts as so far from an arm."""
    usual_span_share: float = 1 / 6
    """Of the picture's longer side, for a clip in which no hand is seen."""
    span_percentile: float = 60
    skin_spread_medians: float = 2.5
    skin_spread_levels: float = 2
    skin_chance: float = 0.3
    most_haste_spans: float = 0.5
    lost_frames_share: float = 0.3
    forearm_width_spans: float = 0.4
    arm_gap_px: int = 3
    away_spans: float = 1


@dataclass(frozen=True)
class HintSettings:
    """The order in which changed cells are looked at."""

    far_hand_spans: float = 1.5
    lost_hand_spans: float = 0.7
    """From a cell, hands count as no farther than the first, and as the second while unseen."""
    least_hint_share: float = 0.2
    """Of the best hint's worth. The other end of a move is sought in any case."""
    unfilmed_s: float = 1
    """A stable interval at either end of the clip counts as so much longer."""
    unrest_cells: int = 3
    full_worth_s: float = 3
    clip_end_weight: float = 2
    full_worth_levels: float = 20
    half_worth_spans: float = 0.25
    half_worth_unrest_share: float = 0.3
    """A hand's gap and a cell's restlessness that each halve a hint's worth."""


@dataclass(frozen=True)
class SiteSettings:
    """The frames and the prompts with which a change is outlined."""

    skin_likeness: float = 0.85
    largest_spans: float = 2.5
    most_shade_sizes: float = 3
    closeness: float = 1.25
    """How many times nearer than usual the network looks."""
    least_arm_areas: float = 0.5
    shade_share: float = 0.6
    """A blob of which less has changed may be a shadow."""
    weaker_edge_ratio: float = 0.6
    farthest_hand_spans: float = 1.0
    covered_widths: float = 0.3
    shape_quality: float = 0.8
    assumed_stability: float = 0.8
    blob_quality: float = 0.5
    """These three stand in for the network's, for outlines that it did not give."""
    most_fingers_share: float = 0.4
    point_reach_spans: float = 0.15
    blob_reach_spans: float = 1.2
    same_hue_levels: float = 17.5
    least_cell_share: float = 0.2
    ragged_solidity: float = 0.6
    least_hue_spans: float = 0.15
    least_hue_solidity: float = 0.7
    least_hue_overlap: float = 0.25
    """These three are of the part of a change that has its cell's hue."""
    least_clear_cells: int = 4
    clear_spans: float = 0.8
    """How far around a cell two frames should agree."""
    frames_tried: int = 12
    clear_focus: float = 2
    """How steeply a cell's weight falls with its distance."""
    free_changes: float = 0.5
    most_cost_changes: float = 1.5
    cost_per_frame: float = 0.005
    full_contrast_changes: float = 3
    """Here a change is a difference of `changed_levels`."""
    least_contrast_share: float = 0.7


@dataclass(frozen=True)
class TimingSettings:
    """When a thing came or went. Shares are of its cells."""

    halfway_s: float = 0.35
    """While a hand takes one thing, a part of it shows for less than this."""
    same_contrast_share: float = 0.35
    """Of a cell's contrast between the two frames. Within it, the cell is like either."""
    noise_levels: float = 1
    there_share: float = 0.5
    gone_share: float = 0.6
    partly_share: float = 0.15
    most_arm_share: float = 0.2


@dataclass(frozen=True)
class ChangeSettings:
    """How many changes are looked at, and how their outlines are ranked."""

    first_looks: int = 14
    looks_per_s: float = 2.0
    """The network looks at `first_looks` changes in any clip, and at so many more."""
    glance_looks: float = 0.2
    """The cost of a site that needs no network."""
    part_share: float = 0.85
    """The most of a group's outline that one of its two things has."""
    fruitless_share: float = 0.3
    """Of all looks. It stops once so many in a row have found nothing."""
    settled_merit: float = 0.8
    most_parallax_px: int = 4
    slack_frames: int = 3
    hand_margin_s: float = 0.5
    pointed_weight: float = 0.2
    rough_weight: float = 0.4
    """How well a rough outline fits, beside an exact one."""
