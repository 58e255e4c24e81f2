"""An SVG bar chart of the headline streams."""

from xml.sax.saxutils import escape

from .model import Case, Results
from .table import figure, medians

PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, LINE, MARGIN, HEADING = 400, 100, 235, 20, 20, 64
TITLE = "Millions of near-empty tasks a second (longer is better)"


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def panel(case: Case, rates: dict[str, float], fastest: float) -> list[str]:
    shapes = [text(LABEL_WIDTH, 0, case.rows[0].title, 'font-weight="bold"')]
    for line, name in enumerate(sorted(rates, key=rates.__getitem__, reverse=True), start=1):
        y, length = line * LINE, BAR_WIDTH * rates[name] / fastest
        label, colour = ("tp_executor", "#0969da") if name == case.subject.name else (name, "#8c959f")
        shapes += [
            text(LABEL_WIDTH - 8, y, label, 'text-anchor="end"'),
            f'<rect x="{LABEL_WIDTH}" y="{y - 12}" width="{length:.1f}" height="15" fill="{colour}"/>',
            text(LABEL_WIDTH + length + 6, y, figure(rates[name])),
        ]
    return shapes


def draw(measured: list[tuple[Case, Results]]) -> str:
    """Two panels abreast, on one scale. The chart brings its own background, so a dark page cannot hide the text."""
    rates = [{name: 1000 / ns for name, ns in medians(results, "ns").items()} for _, results in measured]
    fastest = max((rate for each in rates for rate in each.values()), default=1)
    panel_height = (max(map(len, rates)) + 2) * LINE
    width, height = 2 * (PANEL_WIDTH + MARGIN), HEADING + MARGIN // 2 + (len(rates) + 1) // 2 * panel_height
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        f"<title>{TITLE}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>',
        text(MARGIN, 30, TITLE, 'font-size="16" font-weight="bold"'),
        text(MARGIN, 50, "PxW: P threads submit to W workers", 'fill="#59636e"'),
    ]
    for index, (case, _) in enumerate(measured):
        x, y = MARGIN + index % 2 * PANEL_WIDTH, HEADING + LINE + index // 2 * panel_height
        shapes += [f'<g transform="translate({x} {y})">', *panel(case, rates[index], fastest), "</g>"]
    return "\n".join([*shapes, "</svg>\n"])
