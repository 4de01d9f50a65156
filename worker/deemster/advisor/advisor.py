from deemster.advisor.change import read_change
from deemster.advisor.opinion import Opinion, default_opinion
from deemster.advisor.settings import AdvisorSettings
from deemster.engine.judge.snapshot import FactSnapshot


class Advisor:
    def __init__(self, settings: AdvisorSettings) -> None:
        self._settings = settings

    async def advise(self, fact_snapshot: FactSnapshot) -> Opinion:
        """Advice on a snapshot that the Judge has accepted."""
        return default_opinion(read_change(fact_snapshot))

    async def aclose(self) -> None:
        """Release the connections to the model."""
