"""Code owners: each owned file needs the approval of one of its owners."""

from collections.abc import Iterable, Sequence
from typing import Literal

from deemster.engine.core.wording import quote, quoted
from deemster.engine.judge.facts.approvals import Approval, by_members, discounted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.people import (
    Group,
    comparable,
    group_of,
    known_login,
    unknown_login,
)
from deemster.engine.judge.facts.unknowns import Truth, absent, some, unknown_old_path
from deemster.engine.judge.facts.view import Facts

OwnerFact = Literal["owners", "previous_owners"]

_OWNER_FACTS: tuple[OwnerFact, ...] = ("owners", "previous_owners")


class OwnerApprovals:
    """The approvals of one rule, by login, so that no owner needs a pass over them all."""

    def __init__(self, approvals: Sequence[Approval], facts: Facts) -> None:
        self._approvals, self._facts = approvals, facts
        self._approvers: set[str] = set()
        self._by_login: dict[str, list[int]] = {}
        self._by_owner: dict[str, Truth] = {}
        # What may count for any group: a review with no user, a login, or an address.
        first_of_kind: dict[tuple[bool, bool], int] = {}
        for position, approval in enumerate(approvals):
            login = comparable(approval.latest.user)
            self._by_login.setdefault(login, []).append(position)
            if approval.counts is True:
                self._approvers.add(login)
            if approval.counts is not False:
                first_of_kind.setdefault((not login, "@" in login), position)
        self._representatives = list(first_of_kind.values())

    def unapproved_files(
        self, files: FileList, indexes: Iterable[int]
    ) -> tuple[list[tuple[int, OwnerFact]], Citation | None]:
        """The files that no owner has approved, and the first unknown fact that may hide one.

        A rename needs the owners of both paths. Otherwise anybody could move a file away from its
        owners.
        """
        unapproved, unknown_fact = [], None
        files.spend(len(files.renames_without_old_path), 1)
        without_old_path = set(files.renames_without_old_path)
        for index in indexes:
            file = files.entries[index]
            if file.owners is None:
                unknown_fact = unknown_fact or absent(f"changes.files[{index}].owners")
            if file.previous_owners is None:
                if index in without_old_path:
                    unknown_fact = unknown_fact or unknown_old_path(files, index)
                if file.owners and self._by_owner.get(file.owners[0]) is True:
                    continue
            for fact in _OWNER_FACTS:
                if not (owners := getattr(file, fact)):
                    continue
                self._facts.budget.spend(10 + 3 * len(owners))
                approved = some(map(self._owner_approved, owners))
                if approved is False:
                    unapproved.append((index, fact))
                elif approved is not True and unknown_fact is None:
                    cited = self._one_approved(owners, f"changes.files[{index}].{fact}")
                    unknown_fact = approved if isinstance(cited, bool) else cited
        return unapproved, unknown_fact

    def cite(self, files: FileList, index: int, fact: OwnerFact) -> Citation:
        file = files.entries[index]
        owners = getattr(file, fact) or []
        path = file.path if fact == "owners" else file.previous_path or file.path
        theirs = self._of_members(group_of(owners, self._facts))
        return Citation(
            f"changes.files[{index}].{fact}",
            expected=f"an approval by {quoted(owners)}",
            actual="none",
            message=f"No owner of {quote(path)} has approved.{discounted(theirs)}",
            remedy=f"Get an approval from {quoted(owners)}.",
            path=file.path,
        )

    def _owner_approved(self, owner: str) -> Truth:
        if owner not in self._by_owner:
            self._by_owner[owner] = self._one_approved([owner], "")
        return self._by_owner[owner]

    def _one_approved(self, owners: Sequence[str], fact_path: str) -> Truth:
        if self._facts.data.get("reviews") is None:
            return absent("reviews")
        group = group_of(owners, self._facts)
        if not self._approvers.isdisjoint(group.logins):
            return True
        if not all(map(known_login, owners)):
            group = Group(group.logins, unknown_login(fact_path, ""), group.unmapped_address)
        relevant = self._of_members(group, self._representatives)
        return some(approval.counts for approval in by_members(relevant, group, ""))

    def _of_members(self, group: Group, others: Iterable[int] = ()) -> list[Approval]:
        members = (n for login in group.logins for n in self._by_login.get(login, ()))
        positions = sorted({*members, *others})
        self._facts.budget.spend(80 + 40 * len(positions))
        return [self._approvals[position] for position in positions]
