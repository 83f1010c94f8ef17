import pytest

from world_model.abilities import changing
from world_model.english import moves_and_changes, one_of


@pytest.mark.parametrize(
    "phrase",
    [
        *("a utensil", "a unit", "a usb-stick", "a euro", "a honey-jar", "a cup", "a u-bolt"),
        *("an umbrella", "an urn", "an hourglass", "an l-bracket", "an onion"),
    ],
)
def test_the_article_follows_the_first_sound(phrase):
    assert one_of(phrase.split()[1]) == phrase


def test_what_cannot_be_counted_comes_in_pieces():
    assert one_of("cutlery") == "a piece of cutlery"


@pytest.mark.parametrize(
    ("word", "value", "phrase"),
    [
        ("open", False, "shuts a box"),
        ("glowing", True, "switches on a box"),
        ("full", False, "empties a box"),
        ("baked", False, "makes a box no longer baked"),
    ],
)
def test_a_change_of_state_has_its_own_verb_if_there_is_one(word, value, phrase):
    assert changing("box", word, value).in_english(third_person=True) == phrase


def test_moves_are_counted_unless_only_states_change():
    told = [moves_and_changes(*counts) for counts in ((0, 0), (0, 1), (1, 2))]
    assert told == ["0 moves", "1 change of state", "1 move and 2 changes of state"]
