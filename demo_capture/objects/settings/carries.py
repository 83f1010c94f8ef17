"""Settings for joining changes into moves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CarrySettings:
    """Which departure led to which arrival."""

    vanished_looks: int = 4
    least_change_chance: float = 0.05
    lone_chance: float = 0.8
    """From this chance on, a change is a move even if its other end is not seen."""
    least_leg_score: float = 0.3
    clear_leg_score: float = 0.4
    good_leg_score: float = 0.65
    """Under this, a better outline of either end is sought by the other's colours."""
    outlines_tried: int = 10
    rival_overlap: float = 0.7
    colour_weight: float = 0.75
    """Under 1, since a thing may be turned over."""
    free_growth_sizes: float = 1.25
    hidden_origin_s: float = 0.5
    """The arm may hide the first place for a while after the landing."""
    held_penalty_ratio: float = 2
    set_straight_sizes: float = 0.3
    pause_likeness: float = 0.5
    free_stretch_ratio: float = 1.05
    stretch_power: float = 3
    """How harshly a leg is doubted whose two outlines differ in shape."""
    least_replacement_areas: float = 1 / 3
    vanished_share: float = 0.3
    handled_overlap: float = 0.4
    still_held_spans: float = 0.125


@dataclass(frozen=True)
class CounterpartSettings:
    """The search for the other end of a change."""

    looks_away_s: tuple[float, ...] = (9, 4, 2.4, 1.2)
    """How far from a change its other end is sought."""
    skin_weight: float = 0.5
    gap_sizes: float = 1 / 30
    most_blob_areas: float = 4
    same_site_overlap: float = 0.6
    clearing_s: float = 1.5
    """How long after a stop the hand may take to clear the place."""
    stop_margin_s: float = 0.2
    grasp_margin_s: float = 0.3


@dataclass(frozen=True)
class SlideSettings:
    """A push, as against a carry."""

    stray_sizes: float = 0.08
    """How far a thing that is pushed strays from a straight line."""
    frames_tried: int = 14
    least_sideways_share: float = 0.5
    window_sizes: float = 2
    own_chance: float = 0.6
    gap_px: int = 2
    least_areas: float = 0.25
    first_way_share: float = 0.15
    last_way_share: float = 0.85
    least_frames: int = 2


@dataclass(frozen=True)
class IdentitySettings:
    """Carries as the moves of one thing."""

    least_unit_spans: float = 0.3
    lift_s: float = 0.1
    least_carry_s: float = 0.3
    landing_s: float = 0.5
    """These three bound the time in which a thing was carried unseen."""
    own_carry_score: float = 0.5
    """A thing that fits a carry so well does not just ride along."""
    same_place_spans: float = 1
    gone_share: float = 0.5
    unseen_end_score: float = 0.5
    unseen_origin_score: float = 0.4
    unnoticed_move_score: float = 0.45
    """These three are the best fits of a thing to a carry where one place was not seen."""
    rider_gone_share: float = 0.6


@dataclass(frozen=True)
class OpeningSettings:
    """Drawers and hinged lids."""

    body_areas: tuple[float, float] = (0.4, 6.0)
    """Beside the part that opens."""
    fit_powers: tuple[float, float, float] = (0.5, 0.7, 2.0)
    """How much the body's quality, the likeness and the solidity of both count."""
