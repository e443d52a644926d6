from research_module.sources.read.formats import read_document


def read(content, name, **options):
    return read_document(content.encode() if isinstance(content, str) else content, name, **options)


def outline(document):
    return [(block.kind, block.level, document.text_of(block)) for block in document.blocks]


def texts(document):
    return [document.text_of(block) for block in document.blocks]


def links(document):
    return [(document.text_of(link), link.target) for link in document.links]
