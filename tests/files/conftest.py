import pytest
from samples import MAP


@pytest.fixture
def write(tmp_path):
    """Writes a file, in a folder that already has the map `lane.toml`."""

    def write(text, name="file.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    write(MAP, "lane.toml")
    return write
