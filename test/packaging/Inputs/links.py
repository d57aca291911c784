"""links.py FOLDER: each link of each page in the folder leads to a file and a heading in it."""
import json
import pathlib
import re
import sys

CODE = re.compile(r"^ *```.*?^ *```|`[^`\n]*`", re.M | re.S)
LINK = re.compile(r"""\]\(([^)\s]+)\)|\b(?:src|href)="([^"]+)"|^\[[^]]+\]: (\S+)""", re.M)


def text_of(page):
    text = page.read_text("utf-8")
    if page.suffix == ".md":
        return text
    return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"]
                     if cell["cell_type"] == "markdown")


def anchors(page):
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text_of(page), re.M)}


root = pathlib.Path(sys.argv[1]).resolve()
links = [(page, "".join(found)) for page in [*root.rglob("*.md"), *root.rglob("*.ipynb")]
         for found in LINK.findall(CODE.sub("", text_of(page)))]
assert len(links) > 100
broken = []
for page, link in links:
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    if not re.match(r"https?:", link) and not (
            target.is_relative_to(root) and target.exists()
            and (not anchor or anchor in anchors(target))):
        broken.append(f"{page.relative_to(root)}: {link}")
sys.exit("\n".join(broken) or None)
