"""The baseline: the best repelling variant as one would first write it in PyTorch.

It has a DataLoader, one network call for each term of each distance, and default Adam.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn, relu
from torch.utils.data import DataLoader, TensorDataset

from lexrel.models.core.features import Features
from lexrel.models.parasiamese import Parasiamese, ParasiameseSettings
from lexrel.pairs.table import Pairs, vocabulary


def _feed_forward(dimensions: int, settings: ParasiameseSettings) -> nn.Sequential:
    activation = {"relu": nn.ReLU, "tanh": nn.Tanh}[settings.activation]
    layers: list[nn.Module] = []
    for sizes in pairwise((dimensions, *settings.hidden, dimensions)):
        layers += [nn.Linear(*sizes), activation()]
    return nn.Sequential(*layers[:-1])


def _distance(a: Tensor, b: Tensor) -> Tensor:
    return ((a - b) ** 2).sum(dim=1)


class PlainNetwork(nn.Module):
    def __init__(self, dimensions: int, settings: ParasiameseSettings) -> None:
        super().__init__()
        self.settings = settings
        self.base = _feed_forward(dimensions, settings)
        self.twin = _feed_forward(dimensions, settings)

    def distances(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        forward = _distance(self.base(x), self.twin(y))
        backward = _distance(self.base(y), self.twin(x))
        parasiamese = torch.stack([forward, backward])
        if self.settings.directions == "before-hinge":
            parasiamese = parasiamese.mean(dim=0, keepdim=True)
        return parasiamese, _distance(self.base(x), self.base(y))

    def loss(self, x: Tensor, y: Tensor, antonym: Tensor) -> Tensor:
        parasiamese, siamese = self.distances(x, y)
        near, far = self.settings.positive_margin, self.settings.negative_margin
        as_antonyms = relu(parasiamese - near) + relu(far - siamese)
        as_synonyms = relu(siamese - near) + relu(far - parasiamese)
        return (antonym * as_antonyms + (1 - antonym) * as_synonyms).mean()

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """Return minus the pair's loss as antonyms, so that antonyms score higher."""
        parasiamese, siamese = self.distances(x, y)
        near, far = self.settings.positive_margin, self.settings.negative_margin
        return -(relu(parasiamese - near) + relu(far - siamese)).mean(dim=0)


def train_plainly(model: Parasiamese, train: Pairs, validation: Pairs, features: Features) -> float:
    """Train the plain network and return its best validation F1.

    `model` is not trained. It supplies only the settings, the input scaling and the threshold.
    """
    model.state = {"centre": features.vectors("words", vocabulary(train)).mean(axis=0)[None]}

    def tensors(pairs: Pairs) -> tuple[Tensor, Tensor]:
        left, right, _ = model.inputs(pairs, features).batch(torch.arange(len(pairs)))
        return left[:, 0], right[:, 0]

    settings, held_out = model.settings, tensors(validation)
    examples = TensorDataset(*tensors(train), torch.tensor(model.task.targets(train)).float())
    torch.manual_seed(0)
    network = PlainNetwork(held_out[0].shape[1], settings)
    optimizer = torch.optim.Adam(network.parameters(), lr=settings.learning_rate)
    best, best_epoch = -1.0, 0
    for epoch in range(settings.max_epochs):
        for batch in DataLoader(examples, settings.batch_size, shuffle=True):
            optimizer.zero_grad()
            network.loss(*batch).backward()
            optimizer.step()
        with torch.no_grad():
            scores = network(*held_out).numpy()
        _, value = model.tune_threshold(scores, model.task.targets(validation))
        if value > best:
            best, best_epoch = value, epoch
        if epoch - best_epoch >= settings.patience:
            break
    return best
