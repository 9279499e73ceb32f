"""The student's vocabulary: the base model's, cut to English in lower case, and never trained."""

import gzip

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from lexrel.files import write_bytes
from lexrel.models.finetuned_parts.backbone import Backbone
from lexrel.ready.compact import squeeze
from lexrel.ready.packing import pack, unpack
from lexrel.ready.pieces import UNKNOWN, PairReader
from pipeline.ready.material.frequency import read_pieces
from pipeline.ready.settings import TOKENIZER, TOKENS, load_settings, open_words

# The tokenizer puts text in lower case, so no term can be read as one of these.
_SPECIAL = ("[CLS]", "[SEP]", "[UNK]")


def make_tokenizer(log_shares: dict[str, float]) -> bytes:
    """Return a gzipped unigram tokenizer for these pieces, which ignores case and accents."""
    vocabulary = [*((name, 0.0) for name in _SPECIAL), *log_shares.items()]
    tokenizer = Tokenizer(models.Unigram(vocabulary, UNKNOWN))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKD(), normalizers.StripAccents(), normalizers.Lowercase()]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return gzip.compress(tokenizer.to_str().encode(), mtime=0)


def open_reader() -> PairReader:
    """Open what turns pairs into the student's inputs, from the earlier stages' files."""
    return PairReader(TOKENIZER.read_bytes(), unpack(TOKENS.read_bytes()), open_words())


def ready_tokens() -> None:
    """Keep the base model's commonest pieces, and all the shortest, with their embeddings."""
    settings = load_settings()
    pieces = {
        text: piece
        for rank, (text, piece) in enumerate(read_pieces(settings.base).items())
        if rank < settings.student.tokens or len(text) <= 2
    }
    base = Backbone(settings.base, "cpu").transformer
    rows = [*base.tokenizer.convert_tokens_to_ids(_SPECIAL), *(p.row for p in pieces.values())]
    embeddings = base.network.embeddings.word_embeddings.weight.detach().numpy()
    write_bytes(TOKENS, pack(**squeeze(embeddings[rows])))
    write_bytes(TOKENIZER, make_tokenizer({t: round(p.log_share, 2) for t, p in pieces.items()}))
