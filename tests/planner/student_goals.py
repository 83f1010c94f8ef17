"""Goals as students type them, with their meanings. A model wrote both."""

from planner.goals.meaning import goal_in
from planner.goals.reading import describe
from world_model.errors import InputError
from world_model.lexicon import Lexicon
from world_model.ontology import Entity, Kind
from world_model.scene import Place, Scene

TYPES = {"apple": "fruit", "pear": "fruit", "bolt": "part", "nut": "part", "plate": "dish"}
TYPES |= {"fork": "cutlery", "knife": "cutlery", "slot1": "slot", "slot2": "slot"}
KINDS = dict.fromkeys(
    ["red", "green", "blue", "yellow", *"abc", "plank", "lid", "cup", "lamp", *TYPES], Kind.BLOCK
)
KINDS |= dict.fromkeys(["tray", "mat"], Kind.SURFACE)
KINDS |= dict.fromkeys(["bowl", "box", "drawer", "slot1", "slot2"], Kind.CONTAINER)
SCENE = Scene.of(
    {name: Entity(name, kind, TYPES.get(name)) for name, kind in KINDS.items()},
    {name: Place() for name, kind in KINDS.items() if kind != Kind.SURFACE},
)
LEXICON = Lexicon(KINDS, {*TYPES.values(), *KINDS.values()}, ("open", "lit", "dirty", "full"))
SIDES = ("left-of", "right-of", "in-front-of", "behind")
REFUSED = "REFUSE"


def examples(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def read(text):
    """Its conditions, each a set of alternatives."""
    try:
        goal, choices = goal_in(describe(text, "goal", LEXICON), SCENE, {})
    except InputError:
        return REFUSED

    def told(*literals):
        words = (f"{'' if x.positive else 'not '}{str(x.atom)[1:-1]}" for x in literals)
        return " and ".join(words).replace("on-top", "on").replace("inside", "in")

    return {frozenset([told(x)]) for x in goal} | {
        frozenset(told(*each) for each in choice) for choice in choices
    }


def meant(text):
    if text == REFUSED:
        return text
    found = set()
    for condition in text.split(" & "):
        ways = {way.replace("beside", side) for way in condition.split(" | ") for side in SIDES}
        word, name = condition.split()[0], condition.split()[-1]
        if word == "clear" and KINDS[name] == Kind.SURFACE:
            found |= {frozenset([f"not on {thing} {name}"]) for thing in SCENE.places}
        elif condition.startswith("not beside"):
            found |= {frozenset([way]) for way in ways}
        else:
            found.add(frozenset(ways))
    return found
