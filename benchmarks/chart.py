"""A bar chart in SVG. It has no background, and its colours read on both white and black."""

from collections.abc import Collection, Iterator, Mapping
from html import escape

from benchmarks.measure import Sample

_TEXT, _OURS, _THEIRS = "#737c87", "#2f81f7", "#99a2ad"
_LABELS_WIDTH, _PANEL_WIDTH, _LONGEST_BAR = 200, 280, 205
_TOP, _ROW, _BAR = 64, 28, 18


def bar_chart(title: str, panels: Mapping[str, Mapping[str, Sample]], ours: Collection[str]) -> str:
    """The panels stand side by side. They have the same rows, and each its own scale."""
    names = list(next(iter(panels.values())))
    width, height = _LABELS_WIDTH + _PANEL_WIDTH * len(panels), _TOP + _ROW * len(names)
    parts = [f"<title>{escape(title)}</title>", _text(0, 0, title, bold=True)]
    for row, name in enumerate(names):
        parts.append(_text(0, _TOP + row * _ROW, name, ours=name in ours))
    for column, (heading, samples) in enumerate(panels.items()):
        left = _LABELS_WIDTH + column * _PANEL_WIDTH
        parts += [_text(left, _TOP - _ROW, heading, bold=True), *_bars(left, samples, ours)]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="14">'
    )
    return "\n  ".join([opening, *parts]) + "\n</svg>\n"


def _bars(left: int, samples: Mapping[str, Sample], ours: Collection[str]) -> Iterator[str]:
    longest = max(sample.median for sample in samples.values())
    for row, (name, sample) in enumerate(samples.items()):
        top, length = _TOP + row * _ROW, round(sample.median / longest * _LONGEST_BAR)
        fill = _OURS if name in ours else _THEIRS
        yield f'<rect x="{left}" y="{top}" width="{length}" height="{_BAR}" rx="2" fill="{fill}"/>'
        yield _text(left + length + 6, top, f"{sample.median:,.0f}", ours=name in ours)


def _text(left: int, top: int, text: str, *, bold: bool = False, ours: bool = False) -> str:
    style = f'fill="{_OURS if ours else _TEXT}"' + (' font-weight="600"' if bold else "")
    return f'<text x="{left}" y="{top + 14}" {style}>{escape(text)}</text>'
