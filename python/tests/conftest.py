import os

import pytest

import vyre


def pytest_configure(config):
    # Such are the compiler's warnings.
    config.addinivalue_line("filterwarnings", "error::RuntimeWarning")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["VYRE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(params=os.environ.get("VYRE_TEST_DEVICES", "cpu,sim").split(","), scope="session")
def device(request):
    return vyre.Device(request.param, check=request.param == "sim")
