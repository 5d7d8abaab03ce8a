"""The largest tables that are read. Each limit is checked before the memory is taken."""

MAX_ROWS = 10_000_000
MAX_BYTES = 1_000_000_000
MAX_COLUMNS, MAX_CELLS = 10_000, 1_000_000_000


def require_few_rows(rows: float, what: str = "The table") -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"{what} is past the limit of {MAX_ROWS:,} rows. Use a random sample.")


def require_few_cells(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The file is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
            "Keep only the labels and the scores."
        )


def require_few_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"The file is past the limit of {MAX_BYTES / 1e9:g} GB. Keep only the labels and the "
            "scores, or a random sample of the rows."
        )
