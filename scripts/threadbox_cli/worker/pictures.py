"""A file as a picture that a model takes. What it is follows from its bytes, whatever it is called."""

from pathlib import Path

import pi_heif
from PIL import ExifTags, Image, ImageOps

from threadbox_cli.clients.driver import Attached, Picture

pi_heif.register_heif_opener()

AS_THEY_ARE = {"PNG": "image/png", "JPEG": "image/jpeg", "GIF": "image/gif", "WEBP": "image/webp"}
READ = [*AS_THEY_ARE, "HEIF", "AVIF", "TIFF", "BMP"]
"""For some other formats Pillow would start a program."""
MOST_BYTES = 3_700_000
"""Models take five megabytes of base64."""
LONGEST_SIDE = 2_000
"""What Claude takes once a conversation has many pictures."""


def attached(path: Path) -> Attached:
    """If a model would not take the picture as it is, it is shown a copy."""
    try:
        with Image.open(path, formats=READ) as picture:
            is_small = path.stat().st_size <= MOST_BYTES and max(picture.size) <= LONGEST_SIDE
            is_upright = picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
            if is_small and is_upright and (image_type := AS_THEY_ARE.get(picture.format or "")):
                # A model refuses a broken picture in every later turn too.
                picture.load()
                return Attached(path, Picture(path, image_type))
            picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            shown = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return Attached(path, None)
    on_white = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("RGB")
    on_white.save(copy := path.with_name(f"{path.name}.jpg"), quality=85)
    return Attached(path, Picture(copy, "image/jpeg"))
