"""A plan as XML for BehaviorTree.CPP 4. Each step is checked before and after it is performed."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from world_model.logic import EQUALS, Literal, Step, net_effects
from world_model.skill_call import calls_of

_NODES = {
    ("Condition", "Holds"): {"atom": "A PDDL atom. Succeed if it is true."},
    ("Action", "Perform"): {
        "activity": "Such as reach, take, put, stack or idle-motion.",
        "object": "What the gripper deals with.",
        "target": "What the object goes on or into. It may be empty.",
        "step": "The whole step in PDDL.",
    },
}


def behavior_tree_xml(steps: Sequence[Step], goal: Iterable[Literal]) -> str:
    root = Element("root", BTCPP_format="4", main_tree_to_execute="Plan")
    plan = SubElement(SubElement(root, "BehaviorTree", ID="Plan"), "Sequence", name="plan")
    for call in calls_of(steps):
        sequence = SubElement(plan, "Sequence", name=f"step {call.number}: {call.english}")
        _add_conditions(sequence, "preconditions", call.step.preconditions)
        ports = {"activity": call.activity, "object": call.object, "target": call.target or ""}
        SubElement(sequence, "Action", {"ID": "Perform", **ports, "step": str(call)})
        _add_conditions(sequence, "effects", net_effects(call.step.effects))
    _add_conditions(plan, "goal", goal)
    model = SubElement(root, "TreeNodesModel")
    for (kind, name), meanings in _NODES.items():
        node = SubElement(model, kind, ID=name)
        for port, meaning in meanings.items():
            SubElement(node, "input_port", name=port).text = meaning
    indent(root)
    return tostring(root, "unicode", xml_declaration=True) + "\n"


def _add_conditions(parent: Element, name: str, literals: Iterable[Literal]) -> None:
    """The planner has settled equalities. A sequence may not be empty."""
    checked = [literal for literal in literals if literal.atom.predicate != EQUALS]
    sequence = SubElement(parent, "Sequence", name=name) if checked else parent
    for literal in checked:
        holder = sequence if literal.positive else SubElement(sequence, "Inverter")
        SubElement(holder, "Condition", ID="Holds", atom=str(literal.atom))
