import pytest
import torch

from lexrel.linear import linear, onednn_pays


@pytest.fixture(autouse=True, params=[False, True], ids=["mkl", "onednn"])
def library(request, monkeypatch):
    monkeypatch.setattr("lexrel.linear._ONEDNN_PAYS", request.param)


@pytest.mark.parametrize("shape", [(0, 7), (1, 7), (33, 7), (4, 5, 7)])
@pytest.mark.parametrize("with_bias", [False, True])
def test_it_equals_the_stock_product_in_any_layout(shape, with_bias):
    torch.manual_seed(0)
    inputs, weight = torch.randn(shape), torch.randn(9, 7)
    bias = torch.randn(9) if with_bias else None
    expected = torch.nn.functional.linear(inputs, weight, bias)
    with torch.no_grad():
        torch.testing.assert_close(linear(inputs, weight, bias), expected)
        transposed = inputs.mT.contiguous().mT, weight.T.contiguous().T
        torch.testing.assert_close(linear(*transposed, bias), expected)


def test_a_sum_over_no_rows_is_zero():
    with torch.no_grad():
        assert linear(torch.ones(3, 0), torch.ones(2, 0)).tolist() == [[0, 0]] * 3


def test_gradients_are_recorded_when_they_are_wanted():
    weight = torch.ones(2, 3, requires_grad=True)
    linear(torch.ones(4, 3), weight).sum().backward()
    assert weight.grad.tolist() == [[4] * 3] * 2


def test_onednn_is_chosen_only_where_mkl_leaves_avx512_unused():
    assert onednn_pays("AMD EPYC", "AVX512")
    assert not onednn_pays("AMD EPYC", "AVX2")
    assert not onednn_pays("Intel Xeon", "AVX512")
    assert not onednn_pays("", "DEFAULT")
