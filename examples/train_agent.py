"""Trains sb3-contrib's MaskablePPO on one thread, and enters it in a tournament.

pip install ".[gymnasium]" sb3-contrib
python examples/train_agent.py --minutes 20
"""

import argparse
import contextlib
import time
from functools import partial
from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from dwarven_smithy import simulation
from dwarven_smithy.adapters.gymnasium import env


def train(minutes: float) -> MaskablePPO:
    """Learn for that much processor time, or until Ctrl-C."""
    # The lead rewards each sale as it happens, where a win would come hundreds of steps later.
    games = [partial(env, opponents=bot, reward="lead") for bot in ["greedy", "random"] * 16]
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(DummyVecEnv(games), norm_obs=False),
        learning_rate=1e-3,
        n_steps=128,
        batch_size=512,
        n_epochs=3,
        gae_lambda=0.9,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128]},
        seed=0,
        verbose=1,
    )
    start = time.process_time()
    with contextlib.suppress(KeyboardInterrupt):
        model.learn(10**12, lambda *_: time.process_time() - start < 60 * minutes, log_interval=20)
    print(
        f"{model.num_timesteps:,} steps in {time.process_time() - start:,.0f} s of processor time"
    )
    return model


def rate(model: MaskablePPO, games: int) -> None:
    model.set_random_seed(0)
    agent = env().encoding.bot(lambda seen, mask: model.predict(seen, action_masks=mask)[0])
    bots: dict[str, Any] = {"ppo": lambda seed: agent, "greedy": "greedy", "random": "random"}
    print(simulation.tournament(games, bots=bots, players=2, seed=0, jobs=1))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train an agent, and rate it against the bots.")
    parser.add_argument("--minutes", type=float, default=20, help="of processor time to train for")
    parser.add_argument("--games", type=int, default=600, help="in the tournament")
    parser.add_argument(
        "--model", type=Path, default=Path("agent.zip"), help="if it exists, it is only rated"
    )
    options = parser.parse_args()
    torch.set_num_threads(1)
    if not options.model.exists():
        train(options.minutes).save(options.model)
    rate(MaskablePPO.load(options.model), options.games)


if __name__ == "__main__":
    main()
