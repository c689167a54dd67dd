from tests.foundry.conftest import open_table, venue
from tests.web.conftest import open_page, phone

__all__ = ["open_page", "open_table", "phone", "venue"]
