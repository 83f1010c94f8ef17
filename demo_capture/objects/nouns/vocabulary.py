"""The nouns that an object can be given. After a change, `make networks` embeds them anew."""

from world_model.ontology import Kind

_CONTAINERS = """
basket, bin: trash can/waste bin, bowl: bowl/plastic bowl/metal bowl, box: box/cardboard box/plastic
box/wooden box, bucket, cabinet, colander, crate, cup: cup/plastic cup/paper cup, drawer:
drawer/small chest of drawers, glass: drinking glass, jar, jug: jug/pitcher, kettle, microwave, mug,
oven: oven/toaster oven, pan: frying pan, pot: cooking pot/saucepan, rack: dish rack, sink, teapot,
tub: plastic food container, vase
"""
_SURFACES = """
board: cutting board, cloth: cloth/towel/napkin, coaster, mat: placemat/mat, notebook, paper: sheet
of paper, plate: plate/plastic plate/paper plate, scale: kitchen scale, shelf, stove: stove/hot
plate/gas burner, tray
"""
_THINGS = """
apple, avocado, bag: bag/paper bag/plastic bag, ball, banana, battery, bolt, book, bottle:
bottle/plastic bottle/spray bottle/sauce bottle, bread: bread/bun, broccoli, brush, cabbage, cake,
calculator, camera, can: tin can/soda can/tube of crisps, candle, car: toy car, card, carrot,
carton: carton of milk/juice box/cereal box, cheese, chilli: chili pepper, chocolate: chocolate bar,
clock, coin, cookie, corn: corn cob, croissant, cucumber, die: dice, doll, doughnut, drill: power
drill, duck: rubber duck, egg, eggplant, eraser, flower, fork, garlic, glasses: pair of glasses,
glove, glue: glue stick, grapes: bunch of grapes, hammer, hat, headphones: pair of headphones, key,
keyboard, kiwi: kiwi fruit, knife, ladle, lamp, laptop, lemon, lid: lid/pot lid, lime, mango, mouse:
computer mouse, mushroom, onion, orange: orange fruit, packet: snack bag/bag of chips, peach, pear,
pen: pen/marker pen, pencil, pepper: bell pepper, phone: smartphone, pineapple, plant: potted plant,
pliers: pair of pliers, plum, potato, pumpkin, radish, remote: remote control, ring: stacking ring,
ruler, sandwich, sausage, scissors: pair of scissors, screwdriver, shoe, soap: bar of soap, sock,
spatula, sponge, spoon, stapler, strawberry, tap: faucet, tape: roll of tape, tissues: tissue box,
toaster, tomato, toothbrush, toothpaste: tube of toothpaste, toy: plush toy/toy animal/toy figure,
wallet, watch: wristwatch, watermelon, whisk, wrench
"""
_NAMELESS = """
block: toy block/wooden block/cube/cylinder/lego brick, hand, arm, robot: robot arm, shadow, table:
table top, wall, floor, cable, blur: blurry shape
"""


def _entries(text: str) -> dict[str, list[str]]:
    pairs = (" ".join(entry.split()).partition(": ") for entry in text.split(","))
    return {noun: (phrases or noun).split("/") for noun, _, phrases in pairs}


_CLOSABLE = ("box", "cabinet", "drawer", "jar", "kettle", "microwave", "oven", "teapot", "tub")
_BY_KIND = {Kind.CONTAINER: _CONTAINERS, Kind.SURFACE: _SURFACES, Kind.BLOCK: _THINGS}
KINDS = {
    noun: None if noun in _CLOSABLE else kind
    for kind, text in _BY_KIND.items()
    for noun in _entries(text)
}
"""Of each noun that may be a name. What may be shut tells nothing, as things go on it or in it."""
HOLLOW = tuple(_entries(_CONTAINERS))
HOLDERS = (*HOLLOW, *_entries(_SURFACES))
PHRASES = [
    (noun, phrase)
    for text in (*_BY_KIND.values(), _NAMELESS)
    for noun, phrases in _entries(text).items()
    for phrase in phrases
]
"""Each noun with what the model is asked for it, also those that only draw off wrong guesses."""
