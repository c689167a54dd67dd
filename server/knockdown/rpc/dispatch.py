"""JSON-RPC 2.0: one message in, at most one reply out. Every transport comes through here."""

import traceback
from collections.abc import Generator
from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct

from knockdown.engine.errors import (
    INTERNAL_ERROR,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    OVER_LIMIT,
    PARSE_ERROR,
    KnockdownError,
    advice,
    invalid,
    near_miss,
    quoted,
)
from knockdown.engine.mending import mended, mended_json
from knockdown.engine.nesting import SAFE_TO_PARSE, depth_of
from knockdown.engine.reading import read
from knockdown.engine.ruleset import STEP, StepMark, SteppedJob, finish
from knockdown.engine.wording import reword
from knockdown.fight.entries import Saved
from knockdown.rpc import limits
from knockdown.rpc.fights import Logged
from knockdown.rpc.limits import too_large
from knockdown.rpc.method import Method
from knockdown.rpc.openrpc import ALL_METHODS, WITH_TABLES


class Call(Struct, gc=False):
    jsonrpc: Any = None
    method: Any = None
    params: Raw = Raw(b"{}")
    id: Any = UNSET


class Reply(Struct, gc=False):
    jsonrpc: str
    id: Any
    result: Any


_decode_message = msgspec.json.Decoder(Call | list[Raw]).decode
_decode_call = msgspec.json.Decoder(Call).decode
_encode = msgspec.json.Encoder().encode
_RECORDING_NOTHING = ("log.open", "log.undo", "log.redo", "log.carry")


def answer(text: str) -> str | None:
    """The reply to a message, with no pause. Notifications have none."""
    answering = Dispatcher().answering(mended(text).encode())
    try:
        while True:
            if heavy := next(answering):
                finish(heavy.run())
    except StopIteration as stop:
        reply: bytes | None = stop.value
        return None if reply is None else reply.decode()


class Heavy:
    """Work that a host may want to queue. Before going on, the host finishes `run`, or sets `error` to refuse it."""

    def __init__(self, name: str, method: Method, params: Any) -> None:
        self.name, self.params, self.blocking = name, params, method.blocking
        self.result: Any = None
        self.error: Exception | None = None
        self._method = method

    def run(self) -> SteppedJob[None]:
        try:
            self.result = yield from self._method.run(self.params)
        except Exception as error:
            self.error = error


Answering = Generator[Heavy | StepMark | None, None, bytes | None]
"""Yields None where others may have a turn and `STEP` where they need not, and returns the reply."""


class Dispatcher:
    """A host with access rules or a log overrides the first five methods."""

    def admit(self, name: str) -> None:
        """Raises KnockdownError to refuse a call to this method."""

    def takes_over(self, name: str) -> bool:
        """Whether a call to this method is handed to the host, as heavy work is."""
        return False

    def answered(self, name: str, params: Any, result: Any) -> None:
        """Sees each result before it is encoded."""

    def refused(self, error: KnockdownError) -> None:
        """Sees each refusal."""

    def failed(self, name: str) -> str:
        """Called while a bug's exception is being handled. Returns where to find the details."""
        traceback.print_exc()
        return "The console has the details."

    def answering(self, data: bytes) -> Answering:
        try:
            message = _parse(data)
        except KnockdownError as error:
            return self.refuse(None, error)
        if not isinstance(message, list):
            return (yield from self._answer_call(message))
        replies: list[bytes] = []
        for raw in message:
            try:
                reply = yield from self._answer_call(_decode_call(raw), sum(map(len, replies)))
            except (msgspec.DecodeError, UnicodeDecodeError):
                reply = self.refuse(None, KnockdownError(INVALID_REQUEST, "Each call in a batch is a JSON object."))
            if reply:
                replies.append(reply)
            yield None
        return b"[%b]" % b",".join(replies) if replies else None

    def refuse(self, call_id: Any, error: KnockdownError) -> bytes:
        self.refused(error)
        return _error_reply(call_id, error)

    def _answer_call(self, call: Call, batch_bytes: int = 0) -> Answering:
        notification = call.id is UNSET
        call_id = None if notification else call.id
        if call_id is not None and type(call_id) not in (int, str, float):
            return self.refuse(None, KnockdownError(INVALID_REQUEST, "`id` is a string, a number or null."))
        if call.jsonrpc != "2.0" or type(call.method) is not str:
            problem = 'A call needs "jsonrpc": "2.0" and the name of a `method`.'
            return self.refuse(call_id, KnockdownError(INVALID_REQUEST, problem))
        method = None
        try:
            if batch_bytes > limits.MAX_BATCH_REPLY_BYTES:
                raise too_large("reply to this batch", limits.MAX_BATCH_REPLY_BYTES)
            self.admit(call.method)
            method = _find(call.method)
            params = _params(method, call.params)
            is_hosts = method.heavy or method.blocking or self.takes_over(call.method)
            yield STEP
            result = yield from (_handed_over(Heavy(call.method, method, params)) if is_hosts else method.run(params))
            yield STEP
            self.answered(call.method, params, result)
            reply = _encode(Reply("2.0", call_id, result))
            if call.method.startswith(("fight.", "log.")):
                _check_size(call, result, len(reply), batch_bytes)
        except KnockdownError as error:
            if method:
                reword(error, method.params, _as_sent(call.params))
            reply = self.refuse(call_id, error)
        except Exception:
            fault = KnockdownError(INTERNAL_ERROR, f"Knockdown has a bug. {self.failed(call.method)}")
            reply = _error_reply(call_id, fault)
        return None if notification else reply


def _error_reply(call_id: Any, error: KnockdownError) -> bytes:
    body = {"code": error.code, "message": error.message, "data": error.data}
    return _encode({"jsonrpc": "2.0", "id": call_id, "error": body})


def _find(name: str) -> Method:
    method = ALL_METHODS.get(name) or WITH_TABLES.get(name)
    if method is None:
        guess = near_miss(name, WITH_TABLES)
        raise KnockdownError(
            METHOD_NOT_FOUND,
            f"Unknown method {quoted(name)}. {advice(guess, WITH_TABLES, '`rpc.discover`')}",
            {"nearest": guess},
        )
    return method


def _handed_over(heavy: Heavy) -> Generator[Heavy, None, Any]:
    yield heavy
    if heavy.error:
        raise heavy.error
    return heavy.result


def _check_size(call: Call, result: Any, size: int, batch_bytes: int) -> None:
    """One call of a fight can say as much as a whole batch, and a log is of no use unless it can be sent back."""
    if batch_bytes + size > limits.MAX_BATCH_REPLY_BYTES:
        error = too_large("reply to this batch" if batch_bytes else "reply", limits.MAX_BATCH_REPLY_BYTES)
        raise KnockdownError(OVER_LIMIT, f"{error.message} Send fewer commands at a time.")
    grown = size > limits.MAX_LOG_BYTES and isinstance(result, Logged) and call.method not in _RECORDING_NOTHING
    if grown and _bytes_that_count(result.log) > limits.MAX_LOG_BYTES:
        raise KnockdownError(
            OVER_LIMIT,
            f"This would take the saved fight over the limit of {limits.MAX_LOG_BYTES // 1024} KiB, so nothing has "
            "changed. End the fight, and carry the fighters into a new one.",
            {"limit": "log"},
        )


def _bytes_that_count(log: Saved) -> int:
    return len(_encode(log)) - sum(len(_encode(entry)) + 1 for entry in log.entries[-1:] if entry.only_ends)


def _parse(data: bytes) -> Call | list[Raw]:
    if len(data) > limits.MAX_MESSAGE_BYTES:
        raise too_large("message", limits.MAX_MESSAGE_BYTES)
    data = mended_json(data)
    depth = depth_of(data) if data.count(b"{") + data.count(b"[") > limits.MAX_NESTING else 0
    if depth > SAFE_TO_PARSE:
        raise _too_deep()
    try:
        message: Call | list[Raw] = _decode_message(data)
    except msgspec.ValidationError:
        try:
            msgspec.json.decode(data, type=Raw)
        except msgspec.DecodeError:
            raise KnockdownError(PARSE_ERROR, "The message is not JSON.") from None
        raise KnockdownError(INVALID_REQUEST, "A message is a JSON-RPC call, or a list of them.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise KnockdownError(PARSE_ERROR, f"The message is not JSON: {error}") from None
    if depth > limits.MAX_NESTING:
        raise _too_deep()
    if isinstance(message, Call):
        return message
    if not message:
        raise KnockdownError(INVALID_REQUEST, "A batch needs at least one call.")
    if len(message) > limits.MAX_BATCH:
        raise KnockdownError(OVER_LIMIT, f"A batch holds at most {limits.MAX_BATCH} calls.")
    return message


def _too_deep() -> KnockdownError:
    return KnockdownError(OVER_LIMIT, f"The message is nested more than {limits.MAX_NESTING} deep.")


def _as_sent(raw: Raw) -> object:
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _params(method: Method, raw: Raw) -> Any:
    try:
        return method.decoder.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass  # read it again the slow way, to say exactly what is wrong
    try:
        params = msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise invalid("params", f"{error}.") from None
    if isinstance(params, list) and params:
        raise invalid("params", "give them by name, as an object.")
    return read({} if params in (None, []) else params, method.params)
