import os
import re
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.stand_in"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# A shell starts background jobs with SIGINT ignored, and every command under test would inherit it.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

_OUTSIDE_SETTINGS = re.compile(
    r"(ANTHROPIC|OPENAI|GEMINI|GOOGLE|PERPLEXITY|TAVILY|BRAVE|OPENALEX|GITHUB)_|RESEARCH_(?!TEST_)"
)


@pytest.fixture(autouse=True, scope="session")
def _no_real_keys_or_settings(request, tmp_path_factory):
    """Only `-m live` may see the user's keys, so no other test can spend money."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("markexpr") != "live":
            for name in filter(_OUTSIDE_SETTINGS.match, list(os.environ)):
                patch.delenv(name)
        patch.setenv("RESEARCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RESEARCH_LOCAL_MODELS", "false")
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("RESEARCH_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("RESEARCH_TEST_DATA does not name the folder of third-party test data")
    return Path(folder)


def pytest_sessionfinish(session):
    """CI installs everything, so there a skip means that something went untested by accident."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("RESEARCH_TEST_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
