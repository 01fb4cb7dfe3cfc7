import os

import pytest

from benchmarks.common import DATA


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets."""
    if not DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{DATA} is missing; set READTRACE_TEST_DATA to the folder of the public data sets.")
    return DATA
