"""A table that came in a chat, as Markdown."""


def markdown_table(rows: list[list[str]]) -> str:
    """Markdown has no table without a heading, so the first row is that."""
    if not (width := max(map(len, rows), default=0)):
        return ""
    cells = [[each.replace("|", "\\|").strip().replace("\n", "<br>") for each in row] for row in rows]
    heading, *rest = ([*row, *[""] * (width - len(row))] for row in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * width, *rest])
