"""Tables as Markdown, and their places in a page."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end of table -->)", re.DOTALL)


@dataclass(frozen=True)
class Table:
    heads: list[str]
    rows: list[list[str]]
    skipped: list[str] = field(default_factory=list)
    """What has no row, each with its reason."""

    def text(self) -> str:
        def line(cells: list[str]) -> str:
            return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"

        return line(self.heads) + "|---" * len(self.heads) + "|\n" + "".join(map(line, self.rows))

    def section(self, name: str) -> str:
        parts = [self.text() if self.rows else "", "".join(f"- Skipped {line}\n" for line in self.skipped)]
        return "\n".join([f"## {name}\n", *filter(None, parts)])


def number(value: float, decimals: int = 1) -> str:
    """Empty if it could not be measured."""
    return "" if math.isnan(value) else f"{value:.{decimals}f}"


def centi(value: float) -> str:
    """Metres as centimetres."""
    return number(100 * value)


def change(before: float, after: float) -> str:
    return f"{centi(before)} → {centi(after)}"


def marked_tables(page: str) -> list[str]:
    return [match[2] for match in MARKED.finditer(page)]


def with_tables(page: str, tables: dict[str, Table]) -> str:
    """Places that are marked for other tables stay as they are."""
    return MARKED.sub(
        lambda match: f"{match[1]}\n{tables[match[2]].text()}\n{match[3]}" if match[2] in tables else match[0], page
    )
