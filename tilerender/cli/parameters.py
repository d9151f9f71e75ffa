"""Makes click parameters of the declared options, and groups them in the help."""

from collections.abc import Iterable
from typing import Any

import click

from ..model.errors import InputError
from ..options.table import OUTPUT, REPEATING, SPECS, VALUE_OPTIONAL
from ..output.destinations import explain_errors
from .console import reporting


class ReportingGroup(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would act as a shell, and make file names of --title "*".
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reporting(), explain_errors("to standard output"):  # --help and --version.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with reporting():
            try:
                super().invoke(ctx)
            except click.UsageError as error:  # One line, like every other mistake.
                raise InputError(f"{error.format_message()} See --help.") from None


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {OUTPUT: []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                spec = SPECS.get(parameter.name or "")
                groups.setdefault(spec.group if spec else OUTPUT, []).append(record)
        for group, records in groups.items():
            with formatter.section(group):
                formatter.write_dl(records)


class _DeclaredOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = SPECS[str(self.name)].full_help()  # Only now are plug-ins looked for.
        return super().get_help_record(ctx)


def make_parameters(names: Iterable[str]) -> list[click.Parameter]:
    """The values stay as typed: the options' own parsers judge them, as for every other caller."""
    return list(map(_make_parameter, names))


def _make_parameter(name: str) -> click.Option:
    spec, flag = SPECS[name], "--" + name.replace("_", "-")
    if not spec.metavar:
        switch = f"{flag}/--no-{flag[2:]}" if spec.default is None else flag
        return click.Option([switch], is_flag=True, default=None, help=spec.help)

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
        help=spec.help,
        multiple=name in REPEATING,
        shell_complete=complete,
        **optional,
    )
