"""Logins, addresses and teams. They compare without regard to case, with or without the `@`."""

from collections.abc import Iterable

from msgspec import Struct

from deemster.engine.core.wording import quote
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.unknowns import Truth, absent
from deemster.engine.judge.facts.view import Facts

AUTHOR = "pull_request.author.username"


class Group(Struct):
    """The people whom some logins and teams stand for."""

    logins: set[str]
    unknown_fact: Citation | None
    """Why the group may have more members, such as a team whose members are not known."""
    unmapped_address: Citation | None = None
    """The first member that is known only by an e-mail address."""

    def has(self, login: str) -> Truth:
        name = comparable(login)
        # On some forges logins are addresses, and two addresses can be compared.
        unmapped = None if "@" in name else self.unmapped_address
        return name in self.logins or self.unknown_fact or unmapped or False


def comparable(name: str) -> str:
    return name.removeprefix("@").casefold()


def known_login(login: str | None) -> str | None:
    """The login, or None if it is absent or empty."""
    return login if login and login.strip().removeprefix("@") else None


def unknown_login(fact_path: str, login: str | None) -> Citation:
    """For a login that `known_login` refuses."""
    if login is None:
        return absent(fact_path)
    return Citation(
        fact_path,
        expected="a login",
        actual=login,
        message=f"A login in {fact_path} is empty, so it is not known who that is.",
        remedy=f"Send the login in {fact_path}.",
        code="facts_incomplete",
    )


def author_of(facts: Facts) -> str | Citation:
    """The author's login, or why it is not known."""
    login = (facts.pull_request.get("author") or {}).get("username")
    return known_login(login) or unknown_login(AUTHOR, login)


def group_of(names: Iterable[str], facts: Facts) -> Group:
    """`teams` gives the members of a team, which may be teams, and the logins of an address."""
    return facts.recall(_group_of, tuple(names))


def _group_of(names: tuple[str, ...], facts: Facts) -> Group:
    teams = facts.once(_teams)
    waiting = list(names)
    facts.budget.spend(_cost(waiting))
    logins: set[str] = set()
    seen: set[str] = set()
    unknown_teams: list[str] = []
    addresses: list[str] = []
    empty = None
    for written in waiting:  # grows as teams are opened
        name = comparable(written)
        if "/" not in name:
            logins.add(name)
            if "@" not in name:
                continue
        if name in seen:
            continue
        seen.add(name)
        if name not in teams:
            (unknown_teams if "/" in name else addresses).append(written.removeprefix("@"))
            continue
        members = teams[name]
        facts.budget.spend(_cost(members))
        if not _is_looked_up("".join(members)) and all(map(str.strip, members)):
            logins.update(map(str.casefold, members))  # the usual team: logins, with no "@"
            continue
        waiting += members
        if not all(map(known_login, members)):
            empty = empty or unknown_login("teams", "")
    return Group(
        logins,
        _unknown_team(min(unknown_teams)) if unknown_teams else empty,
        _unmapped_address(min(addresses)) if addresses else None,
    )


def teams_read(names: Iterable[str]) -> list[str]:
    """For `Checker.reads`: `group_of` needs `teams` only for a team or an address."""
    return ["teams"] if any(map(_is_looked_up, map(comparable, names))) else []


def _cost(names: list[str]) -> int:
    return 30 + 18 * len(names) + sum(map(len, names)) // 8


def _is_looked_up(name: str) -> bool:
    return "/" in name or "@" in name


def _unmapped_address(address: str) -> Citation:
    return absent(f"teams.{address}")._replace(
        message=f"The snapshot does not say which login has the address {quote(address)}.",
        remedy=f"Map {quote(address)} to its login in teams, or use the login in its place.",
    )


def _unknown_team(name: str) -> Citation:
    return absent(f"teams.{name}")._replace(
        message=f"The snapshot does not have the members of the team {quote(name)}.",
        remedy=f"Send a snapshot that has {quote(name)} in teams.",
    )


def _teams(facts: Facts) -> dict[str, list[str]]:
    teams: dict[str, list[str]] = {}
    for name, members in (facts.data.get("teams") or {}).items():
        if members is not None:
            teams.setdefault(comparable(name), []).extend(members)
    return teams
