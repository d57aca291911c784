"""The results of a launch."""
from __future__ import annotations

import html
import json
import os
from ctypes import byref, c_double
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from . import _library as c


@dataclass(frozen=True)
class Sighting:
    """A line, and the thread that was at it."""

    file: str
    line: int
    block: int
    warp: int
    lane: int


@dataclass(frozen=True)
class Finding:
    """Something that the checker found. docs/checker.md describes the fields."""

    kind: str
    message: str
    hint: str
    file: str
    line: int
    count: int
    found: Sighting
    earlier: Sighting

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def _as_attributes(value: Any) -> Any:
    if isinstance(value, dict):
        return SimpleNamespace(**{key.replace("global", "global_"): _as_attributes(each)
                                  for key, each in value.items()})
    return [_as_attributes(each) for each in value] if isinstance(value, list) else value


class Stats:
    """What a launch counted. Each key that `simt run --json` gives a launch is an attribute."""

    __slots__ = ("_report", "_texts", "_figures", "output", "messages")

    status: str
    machine: str
    kernel: str
    seconds: float
    warp_instructions: int
    thread_instructions: int
    simt_efficiency: float
    divergent_branches: int
    flops: int
    registers: int
    shared_bytes: int
    blocks_per_sm: int
    occupancy: float
    occupancy_limit: str

    def __init__(self, report: int | None, output: str, messages: str,
                 texts: list[str] | None = None) -> None:
        self._report, self._texts = report, texts  # One that was unpickled has the texts instead.
        self._figures: dict[str, Any] | None = None
        self.output = output
        self.messages = messages

    def __del__(self, free: Any = c.quick.simt_report_free) -> None:
        free(getattr(self, "_report", None))

    def __reduce__(self) -> Any:
        return type(self), (None, self.output, self.messages, [self._text(f) for f in c.FORMS])

    def _text(self, form: int) -> str:
        if self._texts:
            return self._texts[form]
        text = c.quick.simt_report_text(self._report, form)
        if text is None:
            raise MemoryError
        return c.decode(text)

    def as_dict(self) -> dict[str, Any]:
        """The keys of `--json`, those of the run and of its one launch together."""
        run: dict[str, Any] = json.loads(self._text(c.JSON))
        run.update(run.pop("launches")[0])
        return run

    def _all(self) -> dict[str, Any]:
        if self._figures is None:
            self._figures = self.as_dict()
        return self._figures

    def __getitem__(self, key: str) -> Any:
        """One figure, by a key such as "shared.passes"."""
        value = self._all()
        try:
            for part in key.split("."):
                value = value[part]
        except (KeyError, TypeError):
            raise KeyError(key) from None
        return value

    def __getattr__(self, name: str) -> Any:
        key = "global" if name == "global_" else name
        if name.startswith("_"):
            raise AttributeError(name)
        if key in self._all():
            return _as_attributes(self._all()[key])
        reason = "" if "cycles" in self._all() else ", and with fast=True it is not timed"
        raise AttributeError(f"this launch has no statistic named '{name}'{reason}")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(key.replace("global", "global_")
                                             for key in self._all())})

    @property
    def cycles(self) -> int:
        # A loop of small launches may read this for each, so it goes round the JSON.
        value = c_double()
        if c.quick.simt_report_statistic(self._report, b"cycles", byref(value)) == c.OK:
            return int(value.value)
        return int(self.__getattr__("cycles"))

    @property
    def grid(self) -> tuple[int, ...]:
        return tuple(self["grid"])

    @property
    def block(self) -> tuple[int, ...]:
        return tuple(self["block"])

    @property
    def findings(self) -> list[Finding]:
        def field(value: Any) -> Any:
            return Sighting(**value) if isinstance(value, dict) else value
        return [Finding(**{key: field(value) for key, value in each.items()})
                for each in self["findings"]]

    def __repr__(self) -> str:
        return self._text(c.SUMMARY).rstrip()

    def _repr_html_(self) -> str:
        return self._text(c.SUMMARY_HTML)


class Profile(Stats):
    """The same, with the keys that `simt profile --json` adds, and the page."""

    __slots__ = ()

    limits: list[str]
    lines: list[Any]

    @property
    def html(self) -> str:
        """The page that `simt profile --html` writes."""
        return self._text(c.PROFILE_HTML)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file."""
        with open(path, "w", encoding="utf-8") as file:
            file.write(self.html)

    def __repr__(self) -> str:
        return f"{self._text(c.PROFILE)}{super().__repr__()}".strip()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (f'<iframe title="simt profile" sandbox="allow-scripts" '
                f'style="width: 100%; height: 720px; border: 0; resize: vertical" '
                f'srcdoc="{html.escape(self.html)}"></iframe>')


class Launches(list[Stats]):
    """The results of a module's own launches. It shows only the last few."""

    _SHOWN = 3

    def _remark(self) -> str:
        is_cut = len(self) > self._SHOWN
        return f"The last {self._SHOWN} of {len(self)} launches:\n" if is_cut else ""

    def __repr__(self) -> str:
        return self._remark() + "\n".join(map(repr, self[-self._SHOWN:])) if self else "[]"

    def _repr_html_(self) -> str:
        return self._remark() + "".join(each._repr_html_() for each in self[-self._SHOWN:])
