"""Makes click parameters of the declared options, and reports mistakes in them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import click

from ..model.errors import InputError
from ..options.table import REPEATING, SPECS, VALUE_OPTIONAL
from ..output.destinations import explain_errors
from .console import reporting

TYPED = "tilerender.typed"  # The key in the context's `meta` of the words that were typed.


class ReportingGroup(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would act as a shell, and make file names of --title "*".
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED] = list(args)
        with reporting(), explain_errors("to standard output"):  # --help and --version.
            if not args:
                return super().parse_args(ctx, args)  # It shows the help.
            with self._suggesting(ctx):
                return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with reporting(), self._suggesting(ctx):
            super().invoke(ctx)

    @contextmanager
    def _suggesting(self, ctx: click.Context) -> Iterator[None]:
        """Makes one line of any mistake, with the command that was probably meant."""
        try:
            yield
        except (click.UsageError, InputError) as error:
            from .slips import suggest_commands

            is_usage = isinstance(error, click.UsageError)
            message = error.format_message() if isinstance(error, click.UsageError) else str(error)
            if meant := suggest_commands(self.commands, ctx.meta[TYPED]):
                message = re.sub(r" \(?Did you mean .*", "", message)  # Click's guess.
                message = f"{message.rstrip('.')}. Try: {'   or: '.join(meant)}"
            elif is_usage:
                message += " See --help."
            raise InputError(message) from None


class _DeclaredOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        # Only now are plug-ins looked for.
        self.help = self.help or SPECS[str(self.name)].full_help()
        return super().get_help_record(ctx)


def make_parameters(names: Iterable[str], **helps: str) -> list[click.Parameter]:
    """The values stay as typed: the options' own parsers judge them, as for every other caller.

    `helps` replace the table's, where an option means something else to this command.
    """
    return [_make_parameter(name, helps.get(name)) for name in names]


@cache  # Several commands share most of them.
def _make_parameter(name: str, help: str | None) -> click.Option:
    spec, flag = SPECS[name], "--" + name.replace("_", "-")
    if not spec.metavar:
        switch = f"{flag}/--no-{flag[2:]}" if spec.default is None else flag
        return click.Option([switch], is_flag=True, default=None, help=help or spec.help)

    def complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from ..styling.theme import theme_names

        known = theme_names() if "theme" in name else spec.choices
        files = [CompletionItem(typed, type="file")] if "FILE" in spec.metavar else []
        return [CompletionItem(word) for word in known if word.startswith(typed)] or files

    optional: dict[str, Any] = (
        {"is_flag": False, "flag_value": "true"} if name in VALUE_OPTIONAL else {}
    )
    return _DeclaredOption(
        [flag],
        metavar=spec.metavar,
        help=help,
        multiple=name in REPEATING,
        shell_complete=complete,
        **optional,
    )
