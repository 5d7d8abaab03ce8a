import pytest

from helpers import load_mnist, train_d3f


@pytest.fixture(scope="session")
def mnist():
    return load_mnist()


@pytest.fixture(scope="session")
def d3f(mnist):
    return train_d3f(mnist, epochs=30, rng=0)


@pytest.fixture(scope="session")
def held_out_scores(mnist, d3f):
    return d3f.split_scores(mnist.test_images, mnist.test_labels)
