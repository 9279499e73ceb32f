"""Untrained transformers of a few thousand weights, saved as Hugging Face folders."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, processors

SIZE = {
    "hidden_size": 16,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "intermediate_size": 16,
}


def save(network_class, config, folder, seed=0):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *string.ascii_lowercase, *string.digits]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    letters = Tokenizer(models.BPE(vocabulary, [], unk_token="[UNK]"))
    letters.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]", [("[CLS]", 2), ("[SEP]", 3)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=letters, pad_token="[PAD]")
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    network_class(config).save_pretrained(folder)
    return folder


def save_encoder(folder, seed=0):
    return save(
        transformers.BertModel, transformers.BertConfig(vocab_size=40, **SIZE), folder, seed
    )


def save_cross_encoder(folder, seed=0):
    config = transformers.DebertaV2Config(
        vocab_size=40,
        relative_attention=True,
        position_buckets=256,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        pooler_hidden_size=16,
        initializer_range=0.5,
        id2label={0: "entailment", 1: "neutral", 2: "contradiction"},
        **SIZE,
    )
    return save(transformers.DebertaV2ForSequenceClassification, config, folder, seed)
