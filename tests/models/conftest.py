from tests.app.conftest import open_page, sound

__all__ = ["open_page", "sound"]
