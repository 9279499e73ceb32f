import pytest
import torch
from torch import nn

from lexrel.errors import LexrelError
from lexrel.models.core.loop import EarlyStopping, TrainingSettings, train_networks


def counter():
    """A network whose one weight counts the steps taken, under `count_steps`."""
    network = nn.Linear(1, 1, bias=False)
    nn.init.zeros_(network.weight)
    return network


def count_steps(network, rows):
    return -network.weight.sum()


def test_each_network_keeps_its_best_epoch_and_stops_by_itself():
    networks, scores = [counter(), counter()], [[1, 3, 2, 3, 9], [1, 2, 3, 4, 0, 0, 9]]
    watchers = [
        EarlyStopping(n, iter(s).__next__, 2) for n, s in zip(networks, scores, strict=True)
    ]
    settings = TrainingSettings(optimizer="sgd", learning_rate=1, batch_size=4)
    train_networks(networks, [0, 1], 10, count_steps, watchers, settings)
    assert [watcher.history for watcher in watchers] == [[1, 3, 2, 3], [1, 2, 3, 4, 0, 0]]
    assert [network.weight.item() for network in networks] == [2 * 3, 4 * 3]


def train_one(loss, examples, **settings):
    watcher = EarlyStopping(network := counter(), lambda: 0, 10)
    train_networks([network], [0], examples, loss, [watcher], TrainingSettings(**settings))


def test_an_epoch_meets_every_example_once():
    met = []

    def loss(network, rows):
        met.extend(rows.tolist())
        return count_steps(network, rows)

    train_one(loss, 10, max_epochs=1, batch_size=4)
    assert met != sorted(met) == list(range(10))


def test_divergence_is_an_error():
    with pytest.raises(LexrelError, match="diverged"):
        train_one(lambda network, _: network.weight.log().sum(), 1)


def test_the_steps_are_those_of_pytorchs_adam():
    def loss(network, rows):
        return (network.weight - 3).square().sum()

    ours, stock = counter(), counter()
    settings = TrainingSettings(learning_rate=0.1, batch_size=1, max_epochs=1)
    train_networks([ours], [0], 20, loss, [EarlyStopping(ours, lambda: 0, 1)], settings)
    optimizer = torch.optim.Adam(stock.parameters(), lr=0.1)
    for _ in range(20):
        optimizer.zero_grad()
        loss(stock, None).backward()
        optimizer.step()
    torch.testing.assert_close(ours.weight, stock.weight)
