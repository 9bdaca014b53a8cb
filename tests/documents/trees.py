"""Folders of files, and the structure of a document as another parser sees it."""

from markdown_it import MarkdownIt


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def markdown_tree(text):
    """Every block, and in each the links, code and emphases, in any order."""
    tree = []
    for block in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
        marks = [
            (
                one.type,
                one.attrs.get("href"),
                one.attrs.get("src"),
                one.content * (one.tag == "code"),
            )
            for one in block.children or ()
            if one.type not in ("text", "softbreak")
        ]
        code = block.content if block.tag == "code" else ""
        tree.append((block.type, block.level, block.info, code, sorted(marks, key=str)))
    return tree
