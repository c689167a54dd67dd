"""Saved fights too long for one message, held in memory until they are whole."""

from base64 import b64decode
from secrets import token_urlsafe
from time import monotonic

from knockdown.engine.errors import OVER_LIMIT, invalid
from knockdown.rpc.tables import TableUpload, TableUploaded
from knockdown.tables import limits


class Uploads:
    def __init__(self) -> None:
        self._parts: dict[str, list[bytes]] = {}
        self._used: dict[str, float] = {}

    def add(self, params: TableUpload) -> TableUploaded:
        """A part that is sent again replaces itself. A new upload pushes out the one that has waited longest."""
        try:
            data = b64decode("".join(params.base64.split()), validate=True)
        except ValueError:
            raise invalid("base64", "not valid base64.") from None
        upload, parts = params.upload or token_urlsafe(12), self._begun(params.upload) if params.upload else []
        if params.part > len(parts):
            raise invalid("part", f"the next is {len(parts)}.")
        parts = [*parts[: params.part], data, *parts[params.part + 1 :]]
        if (size := sum(map(len, parts))) > limits.MAX_TABLE_BYTES or len(parts) > limits.MAX_PARTS:
            self.drop(upload)
            most = f"{limits.MAX_TABLE_BYTES // limits.MIB} MiB, in up to {limits.MAX_PARTS:,} parts"
            raise invalid("base64", f"a saved fight may have {most}.", OVER_LIMIT)
        self._parts[upload], self._used[upload] = parts, monotonic()
        if len(self._parts) > limits.MAX_UPLOADS:
            self.drop(min(self._used, key=self._used.__getitem__))
        return TableUploaded(upload, size)

    def _begun(self, upload: str) -> list[bytes]:
        if upload not in self._parts:
            raise invalid("upload", "it is not known, or was left too long. Begin again from part 0.")
        return self._parts[upload]

    def whole(self, upload: str) -> bytes:
        return b"".join(self._begun(upload))

    def drop(self, upload: str) -> None:
        self._parts.pop(upload, None)
        self._used.pop(upload, None)

    def drop_unused_since(self, time: float) -> None:
        for upload in [upload for upload, used in self._used.items() if used < time]:
            self.drop(upload)
