"""A DeerFlow guardrails provider that asks a Sluice gate about every tool call.

It needs the standard library only. `sluice gate setup deerflow` installs it.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import hmac
import http.client
import json
import logging
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 5.0
PROOF_SECONDS = 15.0
# The gate is told to give up this much sooner than the provider would.
MARGIN_SECONDS = 20.0
MAX_REPLY_BYTES = 1 << 20

# A held call keeps its thread for minutes, which would starve asyncio's shared pool.
_POOL = ThreadPoolExecutor(max_workers=128, thread_name_prefix="sluice")


class Request(Protocol):
    """The part of DeerFlow's GuardrailRequest that is read here."""

    tool_name: str
    tool_input: dict[str, object]
    thread_id: str | None
    run_id: str | None
    is_subagent: bool


@dataclass
class Reason:
    code: str
    message: str


@dataclass
class Decision:
    """Has the fields of DeerFlow's GuardrailDecision, which it reads by name."""

    allow: bool
    reasons: list[Reason] = field(default_factory=list)
    policy_id: str | None = "sluice"
    metadata: dict[str, object] = field(default_factory=dict)


def _deny(code: str, message: str) -> Decision:
    return Decision(allow=False, reasons=[Reason(f"sluice.{code}", message)])


class SluiceProvider:
    """Allows a call only when the gate says so. It never raises, so `fail_closed` cannot undo that."""

    name = "sluice"

    def __init__(self, url: str, token_file: str, wait_seconds: float = 600.0) -> None:
        address = urlsplit(url)
        if address.scheme != "http" or not address.hostname:
            raise ValueError("url must be the gate's address, such as http://127.0.0.1:7583")
        self._host = address.hostname
        self._port = address.port
        self._token_file = Path(token_file)
        self._wait_seconds = float(wait_seconds)

    def evaluate(self, request: Request) -> Decision:
        return self._ask(self._connection(), request)

    async def aevaluate(self, request: Request) -> Decision:
        connection = self._connection()
        try:
            return await asyncio.get_running_loop().run_in_executor(_POOL, self._ask, connection, request)
        except asyncio.CancelledError:
            # The run was stopped. Hanging up takes its call out of the popup.
            with contextlib.suppress(OSError, AttributeError):
                connection.sock.shutdown(socket.SHUT_RDWR)
            raise

    def _connection(self) -> http.client.HTTPConnection:
        # Unlike urllib, this follows no redirect and uses no proxy, so the call goes to the gate alone.
        return http.client.HTTPConnection(self._host, self._port, timeout=CONNECT_SECONDS)

    def _post(self, connection: http.client.HTTPConnection, path: str, body: bytes) -> tuple[int, bytes]:
        """Any program can take the port while the gate is down. So the token is never sent: the gate first
        proves that it has it, and then the call and the reply are signed with it."""
        token = self._token_file.read_text(encoding="utf-8").strip()
        own = secrets.token_hex(16)
        connection.connect()
        # A second connection might reach another program than the one that gave the proof.
        connection.auto_open = 0
        connection.sock.settimeout(PROOF_SECONDS)
        connection.request("GET", f"/v1/proof?app={token.rpartition('.')[0]}&nonce={own}")
        offer = json.loads(connection.getresponse().read(MAX_REPLY_BYTES))

        def sign(text: str) -> str:
            return hmac.digest(token.encode(), f"{own} {offer.get('nonce')} {text}".encode(), "sha256").hex()

        if offer.get("proof") != sign("gate"):
            raise PermissionError("the program on this port did not prove that it is the gate")
        digest = hashlib.sha256(body).hexdigest()
        signature = sign(f"call {path} {digest}")
        connection.sock.settimeout(self._wait_seconds + MARGIN_SECONDS)
        connection.request("POST", path, body, {"Authorization": f"Sluice {digest} {signature}"})
        response = connection.getresponse()
        reply = response.read(MAX_REPLY_BYTES)
        if response.getheader("Sluice-Signature") != sign(f"reply {reply.decode()}"):
            raise PermissionError("the reply is not the gate's")
        return response.status, reply

    def _ask(self, connection: http.client.HTTPConnection, request: Request) -> Decision:
        try:
            case = {
                "tool": request.tool_name,
                "args": request.tool_input,
                "thread": request.thread_id and str(request.thread_id),
                "run": request.run_id and str(request.run_id),
                "subagent": request.is_subagent,
                "waitSeconds": self._wait_seconds,
            }
            # Escapes would double the size of Chinese text. Half a surrogate pair has no other spelling.
            body = json.dumps(case, default=str, ensure_ascii=False).encode("utf-8", "backslashreplace")
            status, reply = self._post(connection, "/v1/check", body)
            result = json.loads(reply)
            if status == 200 and result["verdict"] == "allow":
                return Decision(allow=True)
            if "error" in result:
                logger.warning("The Sluice gate answered %s: %s", status, result["error"])
            # The model reads the reason, so the findings stay here.
            return _deny(str(result["code"]), str(result["reason"]).rstrip("."))
        except Exception as error:
            logger.warning("The Sluice gate at %s gave no verdict: %r", self._host, error)
            return _deny("unavailable", "The Sluice gate gave no verdict, so the call was denied")
        finally:
            connection.close()
