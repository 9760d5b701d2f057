from __future__ import annotations

from pathlib import Path

import pytest
from harness import CLIPS


@pytest.fixture
def sliding() -> Path:
    """The real arrays that lie beside the corpus."""
    if not CLIPS:
        pytest.skip("FOOTPLANT_CLIPS is not set")
    return Path(CLIPS).resolve().parent / "sliding"
