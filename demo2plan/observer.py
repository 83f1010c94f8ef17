"""Annotate any Python controller, and ask it about its behaviour."""

from os import PathLike
from pathlib import Path

from demo2plan.files import write_whole
from demo2plan.workspace.storage import save
from explainer.policy.annotations import Annotations
from explainer.policy.answers import answer
from explainer.policy.policy_answer import PolicyAnswer
from explainer.policy.policy_log import Wording, policy_log_text, wording_of, wording_path


class Observer(Annotations):
    """Give it state variables with `watch`, and decorate with `action` and maybe `predicate`."""

    def ask(self, question: str) -> PolicyAnswer:
        """When it does something, why it did or did not, or what it will do in a situation."""
        return answer(self._behaviour(), question)

    def save(self, path: str | PathLike[str]) -> None:
        """As a policy log, for `demo2plan ask --log`, with its English in a file beside it."""
        behaviour = self._behaviour()
        write_whole(Path(path), policy_log_text(behaviour).encode())
        save(wording_path(Path(path)), Wording, wording_of(behaviour))
