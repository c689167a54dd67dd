from tests.foundry.conftest import open_table
from tests.web.conftest import open_phone, phone

__all__ = ["open_phone", "open_table", "phone"]
