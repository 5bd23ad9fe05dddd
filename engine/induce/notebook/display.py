"""A result shows itself in a notebook as the report that `induce learn` prints."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from induce.documents.blocks import Block
    from induce.learners.result import Result


def show_results(shell: Any) -> None:
    """Give results an HTML form in an IPython shell. Nothing is imported until one is shown."""
    formatter = shell.display_formatter.formatters["text/html"]
    formatter.for_type_by_name("induce.learners.result", "Result", _result_html)


def html(blocks: Iterable["Block"]) -> str | None:
    """Render a report, or return None if the `plot` extra is missing. IPython then shows text."""
    try:
        from induce.pictures.rendering import notebook_html
    except ModuleNotFoundError:
        return None
    return notebook_html(blocks)


def _result_html(result: "Result") -> str | None:
    from induce.documents.report import report

    return html(report(result))
