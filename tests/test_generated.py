import pytest

from tools.generate import generated


@pytest.mark.parametrize(
    ("path", "text"), [pytest.param(path, text, id=path.name) for path, text in generated().items()]
)
def test_generated_files_are_fresh(path, text):
    assert path.read_text("utf-8") == text, "Stale: run `make generate`."
