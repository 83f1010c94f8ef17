"""Annotate any Python controller, and ask it about its behaviour."""

from os import PathLike
from pathlib import Path

from demo2plan.workspace.files import write_whole
from explainer.policy.annotations import Annotations
from explainer.policy.answers import PolicyAnswer, answer
from explainer.policy.policy_log import policy_log_text


class Observer(Annotations):
    """Give it state variables with `watch`, and decorate with `predicate` and `action`."""

    def ask(self, question: str) -> PolicyAnswer:
        """ "When do you ...?", "Why didn't you ...?" or "What will you do when ...?"."""
        return answer(self._behaviour(), question)

    def save(self, path: str | PathLike[str]) -> None:
        """As a policy log, for `demo2plan ask --log`."""
        write_whole(Path(path), policy_log_text(self._behaviour()).encode())
