"""The GIF's palette, and its small pictures: letters, cells and the ant. Each is drawn once."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from antlab.problems.ant.figures.ground import Mark

Pixels = NDArray[np.uint8]  # indices into the palette

CHARACTER, ROW, _FONT_SIZE = 9, 18, 15
_OVERSAMPLING = 4

PAPER, INK, FADED, BLUE, AMBER = "#ffffff", "#1b1f24", "#8c959f", "#0b62c4", "#a85c00"
COLOURS = {
    Mark.EMPTY: "#f0f2f4",
    Mark.AHEAD: "#c4cad1",
    Mark.WALKED: "#3d8be0",
    Mark.EATEN: "#a9dcb9",
    Mark.FOOD: "#17803d",
    Mark.MISSED: "#d1372e",
}


def filled(width: int, height: int, colour: str) -> Pixels:
    return _indexed(Image.new("RGB", (width, height), colour))


def lettering(text: str, colour: str = INK, style: str = "") -> list[Pixels]:
    """A picture of each letter. `style` may be lit, struck or slanted."""
    return [_letter(letter, colour, style) for letter in text]


@cache
def _letter(letter: str, colour: str, style: str) -> Pixels:
    image = Image.new("RGB", (CHARACTER, ROW), COLOURS[Mark.FOOD] if style == "lit" else PAPER)
    draw = ImageDraw.Draw(image)
    font = _font({"lit": "-Bold", "slanted": "-Oblique"}.get(style, ""))
    draw.text((0, 0), letter, PAPER if style == "lit" else colour, font)
    if style == "struck":
        draw.line([0, ROW // 2, CHARACTER, ROW // 2], colour)
    return _indexed(image)


@cache
def _font(weight: str) -> ImageFont.FreeTypeFont:
    from matplotlib import get_data_path  # it brings the same font to every machine

    file = Path(get_data_path(), "fonts", "ttf", f"DejaVuSansMono{weight}.ttf")
    return ImageFont.truetype(file, _FONT_SIZE)


@cache
def cell_sprite(size: int, mark: int, ways: tuple[int, ...]) -> Pixels:
    side = size * _OVERSAMPLING
    image = Image.new("RGB", (side, side), COLOURS[Mark.EMPTY])
    draw, middle = ImageDraw.Draw(image), ((side - 1) / 2, (side - 1) / 2)
    for way, quarter_turns in sorted(zip(ways, range(4), strict=True)):
        if way:
            inner, outer = (side // 2 + sign * max(2, side * way // 16) for sign in (-1, 1))
            left, top = (0 if quarter_turns == turns else inner for turns in (2, 3))
            right, bottom = (side if quarter_turns == turns else outer for turns in (0, 1))
            draw.rectangle([left, top, right - 1, bottom - 1], COLOURS[Mark(way)])
    if mark == Mark.MISSED:
        draw.regular_polygon((middle, side * 0.48), 4, 45, COLOURS[Mark.MISSED])
    elif mark >= Mark.EATEN:
        draw.circle(middle, side * 0.38, COLOURS[Mark(mark)])
    if mark == Mark.EATEN:
        draw.circle(middle, side * 0.14, COLOURS[Mark.WALKED])
    return _indexed(image.reduce(_OVERSAMPLING))


@cache
def ant_sprite(size: int, heading: int) -> Pixels:
    side = size * _OVERSAMPLING
    image = Image.new("RGB", (side, side), COLOURS[Mark.EMPTY])
    arrow = [(0, 0), (side, side / 2), (0, side), (side / 4, side / 2)]
    ImageDraw.Draw(image).polygon(arrow, INK)
    return np.rot90(_indexed(image.reduce(_OVERSAMPLING)), -heading)


@cache
def _palette() -> Image.Image:
    """Each ink, and steps from it to the paper for smooth edges."""
    paper = np.array(ImageColor.getrgb(PAPER))
    inks = (INK, FADED, BLUE, AMBER, *list(COLOURS.values())[2:])
    blends = [np.linspace(ImageColor.getrgb(ink), paper, 12)[:-2] for ink in inks]
    flat = [ImageColor.getrgb(COLOURS[mark]) for mark in (Mark.EMPTY, Mark.AHEAD)]
    image = Image.new("P", (1, 1))
    image.putpalette(np.vstack([paper, *flat, *blends]).round().astype(np.uint8).tobytes())
    return image


def _indexed(image: Image.Image) -> Pixels:
    return np.array(image.quantize(palette=_palette(), dither=Image.Dither.NONE))


def as_image(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(bytes(_palette().getpalette() or ()).ljust(768, b"\0"))
    return image


def paste(onto: Pixels, picture: Pixels, x: int, y: int) -> None:
    target = onto[y : y + picture.shape[0], x : x + picture.shape[1]]
    target[:] = picture[: target.shape[0], : target.shape[1]]
