"""Starts Khoj without the four things for which it needs the internet."""

import numpy
import sentence_transformers
import tiktoken


class Model:
    """Stands for the embedding model and the reranker. It finds every note relevant."""

    def __init__(self, *_args, **_options):
        pass

    def encode(self, texts, **_options):
        return numpy.array([[0.6, 0.8] for _ in texts])

    def predict(self, pairs, **_options):
        return numpy.ones(len(pairs))


sentence_transformers.SentenceTransformer = sentence_transformers.CrossEncoder = Model
BYTES = tiktoken.Encoding(
    "bytes", pat_str=r"\S+|\s+", mergeable_ranks={bytes([n]): n for n in range(256)}, special_tokens={}
)
tiktoken.encoding_for_model = lambda _name: BYTES

from khoj import main  # noqa: E402
from khoj.processor.tools import online_search  # noqa: E402

online_search.is_internet_connected = lambda: True
main.run()
