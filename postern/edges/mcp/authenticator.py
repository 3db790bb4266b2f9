"""Finds the agent behind a bearer credential, which is a key or an OAuth access token."""

from typing import NamedTuple

from postern.core.agents import Agent, Keyring
from postern.core.errors import KeyRefused
from postern.core.ledger import Via
from postern.store.oauth_tokens import OAuthTokens
from postern.tokens import ACCESS_TOKEN


class Bearer(NamedTuple):
    agent: Agent | None
    """The credential's agent, whether or not it may still be used."""
    via: Via = "mcp"
    token_expired: bool = False

    @property
    def name(self) -> str | None:
        return self.agent.name if self.agent else None


NO_BEARER = Bearer(None)


class Authenticator:
    """Checks credentials. Without a public address `oauth_tokens` is None, and no token works."""

    def __init__(self, keyring: Keyring, oauth_tokens: OAuthTokens | None) -> None:
        self._keyring, self._oauth_tokens = keyring, oauth_tokens

    @property
    def is_public(self) -> bool:
        return self._oauth_tokens is not None

    def identify(self, credential: str | None) -> Bearer:
        if self._oauth_tokens is not None and credential and credential.startswith(ACCESS_TOKEN):
            agent, expired = self._oauth_tokens.holder_of(credential)
            return Bearer(agent, "oauth", expired)
        return Bearer(self._keyring.holder_of(credential))

    def sign_in_of(self, credential: str | None) -> str | None:
        return self._oauth_tokens.grant_of(credential or "") if self._oauth_tokens else None

    def has_ended(self, sign_in: str) -> bool:
        return self._oauth_tokens is None or not self._oauth_tokens.is_open(sign_in)

    def refusal_of(self, bearer: Bearer) -> KeyRefused | None:
        try:
            self._keyring.admit(bearer.agent)
        except KeyRefused as error:
            return error.with_traceback(None)
        return KeyRefused("expired") if bearer.token_expired else None
