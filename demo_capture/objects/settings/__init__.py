"""The tuned numbers by which objects are outlined, followed and judged. Weights are in `fitted/`.

A name gives its unit, unless the number is a count or a plain factor. A span is the greatest extent
of a hand in the picture, and a size is the side of a square with an outline's area. Sizes, areas,
sides, widths and heights are multiples of those of the thing at hand, and shares are of its outline
unless they say otherwise. Levels are of 255, in Lab colours. An overlap is an intersection over
union, and a quality is SAM's guess at a mask's overlap with the truth. A likeness is of two colour
histograms, and a solidity is the share of its hull that an outline fills. Those four, chances,
scores and shares go up to 1.
"""

from dataclasses import dataclass, field

from demo_capture.objects.settings.carries import (
    CarrySettings,
    CounterpartSettings,
    IdentitySettings,
    OpeningSettings,
    SlideSettings,
)
from demo_capture.objects.settings.changes import (
    ChangeSettings,
    HandSettings,
    HintSettings,
    SiteSettings,
    TimingSettings,
)
from demo_capture.objects.settings.colour import BlockSettings, PaintSettings, RestSettings
from demo_capture.objects.settings.judging import (
    DescriptorSettings,
    EstimateSettings,
    JudgeSettings,
    NounSettings,
)
from demo_capture.objects.settings.outlines import (
    DiscoverySettings,
    MaskSettings,
    PhotoSettings,
    PointingSettings,
)
from demo_capture.objects.settings.scenery import PlateSettings, ScenerySettings


@dataclass(frozen=True)
class Settings:
    """A group for each stage, and then the numbers that several stages share."""

    masks: MaskSettings = field(default_factory=MaskSettings)
    discovery: DiscoverySettings = field(default_factory=DiscoverySettings)
    photos: PhotoSettings = field(default_factory=PhotoSettings)
    pointing: PointingSettings = field(default_factory=PointingSettings)
    hands: HandSettings = field(default_factory=HandSettings)
    hints: HintSettings = field(default_factory=HintSettings)
    sites: SiteSettings = field(default_factory=SiteSettings)
    timing: TimingSettings = field(default_factory=TimingSettings)
    changes: ChangeSettings = field(default_factory=ChangeSettings)
    carries: CarrySettings = field(default_factory=CarrySettings)
    counterparts: CounterpartSettings = field(default_factory=CounterpartSettings)
    slides: SlideSettings = field(default_factory=SlideSettings)
    identity: IdentitySettings = field(default_factory=IdentitySettings)
    openings: OpeningSettings = field(default_factory=OpeningSettings)
    plate: PlateSettings = field(default_factory=PlateSettings)
    scenery: ScenerySettings = field(default_factory=ScenerySettings)
    blocks: BlockSettings = field(default_factory=BlockSettings)
    paint: PaintSettings = field(default_factory=PaintSettings)
    rests: RestSettings = field(default_factory=RestSettings)
    judge: JudgeSettings = field(default_factory=JudgeSettings)
    nouns: NounSettings = field(default_factory=NounSettings)
    descriptors: DescriptorSettings = field(default_factory=DescriptorSettings)
    estimates: EstimateSettings = field(default_factory=EstimateSettings)

    # Outlines.
    least_area_px: int = 40
    least_part_areas: float = 1 / 6
    """A smaller piece does not stand for a thing."""
    rim_px: int = 2
    """How far an outline may be from the true edge."""
    same_overlap: float = 0.5
    """Two outlines that overlap more are of one thing."""
    doubted_quality: float = 0.75
    plain_quality: float = 0.87
    same_mask_share: float = 0.8
    nested_share: float = 0.7
    convex_share: float = 0.85
    edge_px: int = 6
    faint_edge_levels: float = 4.1
    strong_edge_levels: float = 9.0
    other_likeness: float = 0.4
    same_likeness: float = 0.6
    smallest_spans: float = 0.08
    backdrop_share: float = 0.33
    """Of the picture."""

    # Hands.
    reach_spans: float = 0.25
    """How far from an object a fingertip's landmark may be while the finger touches it."""
    near_spans: float = 0.5
    """A hand that comes no nearer to a change did not make it."""
    stop_spans_per_s: float = 1.2

    # Changes.
    steady_s: float = 0.25
    """A cell that keeps its colour so long shows something at rest."""
    steady_levels: float = 4.0
    changed_levels: float = 7.0
    search_s: float = 3.0
    """How far from a change its clearest frames are sought."""
    drawer_chance: float = 0.3
    doubt_chance: float = 0.5
    """A change that no move explains is warned of from this chance on."""
    plain_chance: float = 0.6
    sure_change_chance: float = 0.9

    # Carries.
    long_carry_s: float = 12.0
    nudge_sizes: float = 0.55
    nudge_spans: float = 0.3
    """An object that shifts less than either was only set straight."""
    same_place_share: float = 0.3
    least_drawer_spans: float = 0.7
    far_camera_px: int = 48
    roomy_widths: float = 1.5
    """A thing so much wider than its load has room for another."""
