"""A neural network learns to balance a pole, and then says how. It needs the `examples` extra."""

from types import SimpleNamespace

import gymnasium
import numpy as np
from numpy.typing import NDArray

from demo2plan import Observer

HIDDEN_UNITS, LONGEST_EPISODE = 8, 200
UPRIGHT_RAD, FAR_M = 0.01, 0.5

cartpole = gymnasium.make("CartPole-v1", max_episode_steps=LONGEST_EPISODE)
sensed = dict.fromkeys(("cart_m", "cart_m_s", "pole_rad", "pole_rad_s"), 0.0)
observer = Observer()
observer.watch(sensed, *sensed)


@observer.predicate("the pole is falling left", "the pole is not falling left")
def pole_falling_left(state: SimpleNamespace) -> bool:
    return state.pole_rad < 0 and state.pole_rad_s < 0


@observer.predicate("the pole is falling right", "the pole is not falling right")
def pole_falling_right(state: SimpleNamespace) -> bool:
    return state.pole_rad > 0 and state.pole_rad_s > 0


@observer.predicate("the pole is stabilising left", "the pole is not stabilising left")
def pole_stabilising_left(state: SimpleNamespace) -> bool:
    return state.pole_rad > 0 > state.pole_rad_s


@observer.predicate("the pole is stabilising right", "the pole is not stabilising right")
def pole_stabilising_right(state: SimpleNamespace) -> bool:
    return state.pole_rad < 0 < state.pole_rad_s


@observer.predicate("the pole is standing up", "the pole is leaning")
def pole_standing_up(state: SimpleNamespace) -> bool:
    return abs(state.pole_rad) < UPRIGHT_RAD


@observer.predicate("the cart is moving left", "the cart is moving right")
def cart_moving_left(state: SimpleNamespace) -> bool:
    return state.cart_m_s < 0


@observer.predicate("the cart is at the far left", "the cart is not at the far left")
def cart_far_left(state: SimpleNamespace) -> bool:
    return state.cart_m < -FAR_M


@observer.predicate("the cart is at the far right", "the cart is not at the far right")
def cart_far_right(state: SimpleNamespace) -> bool:
    return state.cart_m > FAR_M


@observer.action("move {way}")
def move(way: str) -> bool:
    """Whether the episode goes on."""
    observation, _, has_fallen, is_out_of_time, _ = cartpole.step(int(way == "right"))
    sensed.update(zip(sensed, observation.tolist(), strict=True))
    return not (has_fallen or is_out_of_time)


def episode(weights: NDArray[np.float64], seed: int) -> int:
    """How many steps the pole stays up. The network has one hidden layer of rectified units."""
    sensed.update(zip(sensed, cartpole.reset(seed=seed)[0].tolist(), strict=True))
    steps = 1
    while True:
        hidden = np.maximum(weights[:, :-1] @ [*sensed.values(), 1], 0)
        if not move("right" if weights[:, -1] @ hidden > 0 else "left"):
            return steps
        steps += 1


def train() -> NDArray[np.float64]:
    """By the cross-entropy method."""
    random, shape = np.random.default_rng(0), (HIDDEN_UNITS, len(sensed) + 2)
    mean, spread = np.zeros(shape), np.ones(shape)
    for generation in range(15):
        tries = random.normal(mean, spread, (50, *shape))
        scores = [episode(weights, 50 * generation + n) for n, weights in enumerate(tries)]
        best = tries[np.argsort(scores, kind="stable")[-8:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
    return mean


def main() -> None:
    with observer.paused():
        weights = train()
    steps = np.mean([episode(weights, seed) for seed in range(1000, 1020)])
    print(f"The pole stays up for {steps:.0f} of {LONGEST_EPISODE} steps on average.")
    for way in ("left", "right"):
        print(observer.ask(f"When do you move {way}?"))


if __name__ == "__main__":
    main()
