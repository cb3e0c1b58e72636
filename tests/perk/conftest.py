import pytest

from tests.perk import builds, model


@pytest.fixture(scope="session", params=model.SCHEMES, ids=lambda scheme: scheme.name)
def scheme(request):
    return request.param


@pytest.fixture(scope="session", params=builds.BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def library(run_folder, backend, scheme):
    return builds.library(run_folder, backend, scheme)
