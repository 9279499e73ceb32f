import pytest
import torch
from torch import nn

from benchmarks.plain import PlainNetwork
from lexrel.errors import LexrelError
from lexrel.models.core.layers import FeedForward
from lexrel.models.core.loop import TrainingSettings, train_networks
from lexrel.models.core.neural import Batch
from lexrel.models.parasiamese import ParasiameseNetwork, ParasiameseSettings


def counter():
    """A network whose one weight counts the steps taken, under `count_steps`."""
    network = nn.Linear(1, 1, bias=False)
    nn.init.zeros_(network.weight)
    return network


def count_steps(network, rows):
    return -network.weight.sum()


def test_each_network_keeps_its_best_epoch_and_stops_by_itself():
    networks = [counter(), counter()]
    scores = {networks[0]: iter([1, 3, 2, 3, 9]), networks[1]: iter([1, 2, 3, 4, 0, 0, 9])}
    settings = TrainingSettings(optimizer="sgd", learning_rate=1, patience=2, batch_size=4)
    histories = train_networks(
        networks, [0, 1], 10, count_steps, lambda n: next(scores[n]), settings
    )
    assert histories == [[1, 3, 2, 3], [1, 2, 3, 4, 0, 0]]
    assert [network.weight.item() for network in networks] == [2 * 3, 4 * 3]


def test_an_epoch_meets_every_example_once():
    met = []

    def loss(network, rows):
        met.extend(rows.tolist())
        return count_steps(network, rows)

    train_networks(
        [counter()], [0], 10, loss, lambda _: 0, TrainingSettings(max_epochs=1, batch_size=4)
    )
    assert met != sorted(met) == list(range(10))


def test_divergence_is_an_error():
    with pytest.raises(LexrelError, match="diverged"):
        train_networks(
            [counter()], [0], 1, lambda n, _: n.weight.log().sum(), lambda _: 0, TrainingSettings()
        )


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize("active", [0, 3, 8])
def test_skipping_inactive_rows_changes_no_gradient(active, activation):
    torch.manual_seed(0)
    ours = FeedForward((5, 7, 6, 4), activation)
    stock = nn.Sequential(*ours)
    inputs, mask = torch.randn(8, 5, requires_grad=True), (torch.randperm(8) < active)[:, None]
    gradients = [
        torch.autograd.grad(
            (network(inputs) * mask).square().sum(), [inputs, *network.parameters()]
        )
        for network in (ours, stock)
    ]
    torch.testing.assert_close(*gradients)


def test_bfloat16_gives_float32_weights_the_stock_gradients():
    torch.manual_seed(0)
    ours, inputs = FeedForward((5, 7, 4), "relu"), torch.randn(8, 5)
    gradients = []
    for network in (ours, nn.Sequential(*ours)):
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(inputs)
        assert outputs.dtype == torch.bfloat16
        gradients.append(torch.autograd.grad(outputs[:3].square().sum(), [*network.parameters()]))
    torch.testing.assert_close(*gradients, rtol=0.02, atol=0.002)


@pytest.mark.parametrize("directions", ["before-hinge", "after-hinge"])
def test_the_tuned_network_has_the_gradients_of_the_benchmarks_plain_one(directions):
    torch.manual_seed(0)
    settings = ParasiameseSettings(
        symmetric=True, hidden=(9,), positive_margin=0.9, negative_margin=1, directions=directions
    )
    ours, plain = ParasiameseNetwork(6, settings), PlainNetwork(6, settings)
    plain.load_state_dict(ours.state_dict())
    (x, y), targets = 2 * torch.randn(2, 64, 6), torch.arange(64.0) % 2
    ours.loss(Batch(x[:, None], y[:, None], targets), targets).backward()
    plain.loss(x, y, targets).backward()
    torch.testing.assert_close(*([w.grad for w in net.parameters()] for net in (ours, plain)))
