"""Makes click parameters of the declared options, with help by topic and one-line mistakes."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from ...base.errors import InputError, unknown_name_error
from ...base.writing import explain_errors
from ...figure.options.table import GROUPS, OUTPUT, REPEATING, SPECS, VALUE_OPTIONAL
from .console import reporting

TYPED = "tilerender.typed"  # The key in the context's `meta` of the words that were typed.

_EVERYTHING = "all"

FILE = click.Path(path_type=Path)
output_option = partial(click.option, "-o", "--output", type=FILE, metavar="FILE")
RECIPE = click.Option(
    ["--recipe"],
    multiple=True,
    type=click.Path(),
    metavar="FILE",
    help="Read options from a TOML file; may repeat. The later wins, and the command line last.",
)


class ReportingGroup(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would act as a shell, and make file names of --title "*".
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED] = list(args)
        with reporting(), explain_errors("to standard output"), self._suggesting(ctx):
            return super().parse_args(ctx, args)  # It prints --help and --version.

    def invoke(self, ctx: click.Context) -> None:
        with reporting(), self._suggesting(ctx):
            super().invoke(ctx)

    @contextmanager
    def _suggesting(self, ctx: click.Context) -> Iterator[None]:
        """Makes one line of any mistake, with the command that was probably meant."""
        try:
            yield
        except (click.UsageError, InputError) as error:
            if not ctx.meta[TYPED]:  # Click shows the help.
                raise
            from .slips import suggest_commands

            message = error.format_message() if isinstance(error, click.UsageError) else str(error)
            if meant := suggest_commands(self.commands, ctx.meta[TYPED]):
                message = re.sub(r" \(?Did you mean .*", "", message)  # Click's guess.
                message = f"{message.rstrip('.')}. Try: {'   or: '.join(meant)}"
            elif isinstance(error, click.UsageError):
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


def _make_parameter(name: str, help: str | None) -> click.Option:
    spec, flag = SPECS[name], "--" + name.replace("_", "-")
    if not spec.metavar:
        switch = f"{flag}/--no-{flag[2:]}" if spec.default is None else flag
        return click.Option([switch], is_flag=True, default=None, help=help or spec.help)

    def complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from ...draw.theme import theme_names

        known = theme_names() if "theme" in name else spec.choices
        files = [CompletionItem(typed, type="file")] if "FILE" in spec.metavar else []
        return [CompletionItem(word) for word in known if word.startswith(typed)] or files

    optional: dict[str, Any] = {"is_flag": False, "flag_value": "true"}
    return _DeclaredOption(
        [flag],
        metavar=spec.metavar,
        help=help,
        multiple=name in (*REPEATING, "palette"),
        callback=_refuse_second_palette if name == "palette" else None,
        shell_complete=complete,
        **optional if name in VALUE_OPTIONAL else {},
    )


def _refuse_second_palette(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    """The last would win, and make a palette of one colour."""
    if given[1:]:
        raise click.UsageError("give all the colours to one --palette")
    return given[0] if given else None


def _name_topic(group: str) -> str:
    return group.split()[0].lower()


class TopicalCommand(click.Command):
    """Its epilog holds the examples. `common` names the options that most people need."""

    def __init__(self, *args: Any, common: Collection[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._common = common
        optional: dict[str, Any] = {"is_flag": False, "flag_value": "", "hidden": True}
        click.help_option("-h", "--help", callback=self._show_help, **optional)(self)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        self.format_epilog(ctx, formatter)
        by_name = {option.name: option for option in self.params}
        _write_options(ctx, formatter, "Common options", [by_name[name] for name in self._common])
        formatter.write(f"\nMore options, which --help TOPIC or --help {_EVERYTHING} explains:\n")
        for group in GROUPS:
            flags = " ".join(x.opts[-1] for x in self._list(group) if x.name not in self._common)
            # Click would break a line at the hyphen in an option's name.
            lines = textwrap.wrap(flags, formatter.width - 12, break_on_hyphens=False)
            for number, line in enumerate(lines):
                formatter.write(f"  {'' if number else _name_topic(group):<10}{line}\n")

    def _list(self, group: str) -> list[click.Parameter]:
        shown = (each for each in self.params if isinstance(each, click.Option) and not each.hidden)
        return [x for x in shown if (SPECS[x.name].group if x.name in SPECS else OUTPUT) == group]

    def _show_help(self, ctx: click.Context, _: click.Parameter, asked: str | None) -> None:
        """`asked` is a topic, or an option whose topic is wanted. A size is passed over."""
        if asked is None or ctx.resilient_parsing:
            return
        topics = [*map(_name_topic, GROUPS), _EVERYTHING]
        topic, spec = asked.lower(), SPECS.get(asked.lower().replace("-", "_"))
        if topic not in topics and spec:
            topic = _name_topic(spec.group)
        elif topic not in topics and topic.isalpha():
            raise unknown_name_error("topic", asked, topics)
        formatter = ctx.make_formatter()
        for group in GROUPS:
            if topic in (_name_topic(group), _EVERYTHING):
                _write_options(ctx, formatter, group, self._list(group))
        click.echo(formatter.getvalue().rstrip("\n") or ctx.get_help())
        ctx.exit()


def _write_options(
    ctx: click.Context, formatter: click.HelpFormatter, heading: str, options: list[click.Parameter]
) -> None:
    with formatter.section(heading):
        formatter.write_dl([row for option in options if (row := option.get_help_record(ctx))])
