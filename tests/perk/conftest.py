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


@pytest.fixture(scope="session")
def generated(services, scheme):
    """The shipped service, which must be analysed within its budget."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARTITIONER_SECONDS", "120")
        patch.setenv("PARTITIONER_MEBIBYTES", "2048")
        return services.generate(builds.spec(scheme))
