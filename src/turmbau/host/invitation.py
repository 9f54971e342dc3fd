"""The link as a QR code."""

import io

import segno

_BORDER = 3


def qr_svg(link: str) -> bytes:
    segno.make_qr(link).save(data := io.BytesIO(), kind="svg", border=_BORDER, light="white", omitsize=True)
    return data.getvalue()


def qr_png(link: str, most_pixels: int) -> bytes:
    code = segno.make_qr(link)
    scale = max(most_pixels // int(code.symbol_size(border=_BORDER)[0]), 1)
    code.save(data := io.BytesIO(), kind="png", border=_BORDER, scale=scale)
    return data.getvalue()


def qr_lines(link: str) -> list[str]:
    """For a terminal, two rows to a line. The ink is the dark modules, so they must be shown dark on light."""
    rows = [[bool(dark) for dark in row] for row in segno.make_qr(link).matrix_iter(border=_BORDER)]
    pairs = zip(rows[::2], [*rows[1::2], [False] * len(rows)], strict=False)
    return ["".join(" ▄▀█"[2 * top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs]
