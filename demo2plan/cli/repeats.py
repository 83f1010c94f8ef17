"""No option is silently overruled by a later one."""

from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperOption

from world_model.errors import InputError

ORDER = "demo2plan.order"
"""The key in a context's `meta` of the options' names, in the order in which they were typed."""


class RefusingRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [p for p in self.params if isinstance(p, TyperOption)]
        single = {p.name: copy(p) for p in options if not (p.multiple or p.is_flag)}
        for option in single.values():
            option.multiple = True
        collecting = copy(self)
        collecting.params = [single.get(param.name, param) for param in self.params]
        values, _, order = collecting.make_parser(ctx).parse_args(list(args))
        for name, option in single.items():
            if len(given := list(dict.fromkeys(values.get(name or "", ())))) > 1:
                raise InputError(
                    f"{option.opts[0]} is given as both {given[0]!r} and {given[1]!r}, and takes "
                    "one value. Give it once."
                )
        ctx.meta[ORDER] = [param.name for param in order]
        return super().parse_args(ctx, args)
