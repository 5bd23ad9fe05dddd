"""Reports the mistakes in a relational problem's declarations along with its background's."""

from collections.abc import Callable

from induce.errors import InduceError, SeveralErrors
from induce.model.problem import Snippet
from induce.model.relational import Bias
from induce.read.prolog_files import Folder

# Raises the mistakes in a background, and in the rules that some predicates reach.
BackgroundCheck = Callable[[list[Snippet], list[tuple[str, int]]], None]


def check_together(folder: Folder, bias: Bias | None, check: BackgroundCheck) -> None:
    """Raise the mistakes found so far, if there are any, and with them the background's."""
    if folder.log.errors and folder.background:
        try:
            check(folder.background, [mode.declared for mode in bias.modes] if bias else [])
        except InduceError as error:
            folder.log.errors += error.errors if isinstance(error, SeveralErrors) else [error]
    folder.log.check()
