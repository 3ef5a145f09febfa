"""Draws the README's chart: a group of bars for each workload."""

COLOURS = ("#1a7f64", "#4c72b0", "#8c8c8c", "#c2c2c2")
WIDTH, LEFT, TOP, BAR, GAP = 720, 96, 64, 13, 14


def draw(times: dict[str, dict[str, float]]) -> str:
    """`times[workload][trainer]` is a multiple of Boostyard's time."""
    trainers = list(next(iter(times.values())))
    unit = (WIDTH - LEFT - 56) / max(max(group.values()) for group in times.values())
    parts = [text(16, 24, "Time from file to model, as a multiple of Boostyard's", size=15)]
    for i, trainer in enumerate(trainers):
        x = LEFT + 120 * i
        parts += [bar(x, 36, BAR, COLOURS[i]), text(x + BAR + 5, 47, trainer)]
    y = TOP
    for workload, group in times.items():
        parts.append(text(16, y + BAR * len(group) / 2 + 4, workload))
        for colour, multiple in zip(COLOURS, group.values(), strict=False):
            length = multiple * unit
            parts += [bar(LEFT, y, length, colour)]
            parts += [text(LEFT + length + 5, y + 10, f"{multiple:.2f}", size=11)]
            y += BAR
        y += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}"'
            ' font-family="system-ui, sans-serif" fill="#1f2328">',
            f'<rect width="{WIDTH}" height="{y}" rx="6" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def bar(x: float, y: float, length: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR - 1}" fill="{colour}"/>'


def text(x: float, y: float, words: str, size: int = 12) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}">{words}</text>'
