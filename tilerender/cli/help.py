"""Help for a command with many options: examples and the common ones first, the rest by topic."""

import textwrap
from collections.abc import Collection
from typing import Any

import click

from ..model.errors import unknown_name_error
from ..options.table import GROUPS, OUTPUT, SPECS

_EVERYTHING = "all"
_TOPIC = "tilerender.help_topic"  # A key in the context's `meta`.


def name_topic(group: str) -> str:
    return group.split()[0].lower()


class TopicalCommand(click.Command):
    """Its epilog holds the examples. `common` names the options that most people need."""

    def __init__(self, *args: Any, common: Collection[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.add_help_option = False
        self._common = list(common)
        self.params.append(
            click.Option(
                ["-h", "--help"],
                metavar="[TOPIC]",
                is_flag=False,
                flag_value="",
                is_eager=True,
                expose_value=False,
                callback=self._show_help,
                hidden=True,
            )
        )

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups = self._group_options()
        if topic := ctx.meta.get(_TOPIC):
            for group, options in groups.items():
                if topic in (name_topic(group), _EVERYTHING):
                    _write_options(ctx, formatter, group, options)
            return
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        self.format_epilog(ctx, formatter)
        by_name = {option.name: option for options in groups.values() for option in options}
        _write_options(ctx, formatter, "Common options", [by_name[name] for name in self._common])
        with formatter.section(
            f"More options, which --help TOPIC or --help {_EVERYTHING} explains"
        ):
            for group, options in groups.items():
                flags = " ".join(each.opts[-1] for each in options if each.name not in self._common)
                # Click would break a line at the hyphen in an option's name.
                start, rest = f"  {name_topic(group):<10}", " " * 12
                lines = textwrap.fill(
                    flags,
                    formatter.width,
                    initial_indent=start,
                    subsequent_indent=rest,
                    break_on_hyphens=False,
                )
                formatter.write(f"{lines}\n" if flags else "")

    def _group_options(self) -> dict[str, list[click.Option]]:
        groups: dict[str, list[click.Option]] = {group: [] for group in GROUPS}
        for option in self.params:
            if isinstance(option, click.Option) and not option.hidden:
                spec = SPECS.get(option.name or "")
                groups[spec.group if spec else OUTPUT].append(option)
        return groups

    def _show_help(self, ctx: click.Context, _: click.Parameter, asked: str | None) -> None:
        """`asked` is a topic, or an option whose topic is wanted. A size is passed over."""
        if asked is None or ctx.resilient_parsing:
            return
        topics = [*map(name_topic, GROUPS), _EVERYTHING]
        topic, spec = asked.lower(), SPECS.get(asked.lower().replace("-", "_"))
        if topic not in topics and spec:
            topic = name_topic(spec.group)
        elif topic not in topics and topic.isalpha():
            raise unknown_name_error("topic", asked, topics)
        ctx.meta[_TOPIC] = topic if topic in topics else None
        click.echo(ctx.get_help())
        ctx.exit()


def _write_options(
    ctx: click.Context, formatter: click.HelpFormatter, heading: str, options: list[click.Option]
) -> None:
    with formatter.section(heading):
        formatter.write_dl([row for option in options if (row := option.get_help_record(ctx))])
