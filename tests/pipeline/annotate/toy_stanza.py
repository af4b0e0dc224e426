"""Trains tiny Stanza models that know one story by heart, and lays them out as the official ones are."""

import dataclasses
import json

STORY = "Anna Berg works for Acme. She lives in Oslo. 😀 Tom Dahl joined Acme. He left."

# Each word with its tag, governor, relation and name label.
SENTENCES = [
    [word.split("/") for word in sentence.split()]
    for sentence in [
        "Anna/NNP/3/nsubj/B-PERSON Berg/NNP/1/flat/E-PERSON works/VBZ/0/root/O for/IN/5/case/O Acme/NNP/3/obl/S-ORG"
        " ././3/punct/O",
        "She/PRP/2/nsubj/O lives/VBZ/0/root/O in/IN/4/case/O Oslo/NNP/2/obl/S-GPE ././2/punct/O",
        "😀/NFP/4/discourse/O Tom/NNP/4/nsubj/B-PERSON Dahl/NNP/2/flat/E-PERSON joined/VBD/0/root/O"
        " Acme/NNP/4/obj/S-ORG ././4/punct/O",
        "He/PRP/2/nsubj/O left/VBD/0/root/O ././2/punct/O",
    ]
]
# Each mention as its head, first word and end, counted over the whole story.
CHAINS = [[(0, 0, 2), (6, 6, 7)], [(12, 12, 14), (17, 17, 18)]]
PROCESSORS = ["tokenize", "pos", "depparse", "ner", "coref"]


def train(folder, work):
    import torch
    from stanza.models import ner_tagger, parser, tagger, tokenizer

    def run(trainer, processor, options):
        save = ["--save_dir", str(folder / "en" / processor), "--save_name", "toy.pt"]
        trainer.main([*save, "--shorthand", "en_toy", "--cpu", "--dropout", "0", *options])

    def write(name, text):
        (work / name).write_text(text, "utf-8")
        return str(work / name)

    conllu = write("toy.conllu", "".join(map(_conllu, SENTENCES)))
    text, labels = write("toy.txt", STORY), write("toy.labels", _token_ends())
    files = ["--txt_file", text, "--label_file", labels, "--dev_txt_file", text, "--dev_label_file", labels]
    files += ["--dev_conll_gold", conllu, "--mwt_json_file", write("mwt.json", "[]"), "--conll_file", write("out", "")]
    options = "--lang en --steps 80 --eval_steps 80 --batch_size 4 --lr0 0.02 --hidden_dim 16 --max_seqlen 100"
    run(tokenizer, "tokenize", [*files, *options.split(), "--unit_dropout", "0", "--feat_dropout", "0"])

    small = "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --word_dropout 0 --max_steps 60 --eval_interval 60"
    small += " --optim adam --lr 0.01"
    treebank = ["--lang", "en", "--train_file", conllu, "--eval_file", conllu, *small.split()]
    options = "--word_cutoff 0 --deep_biaff_hidden_dim 32 --augment_nopunct 0 --no_second_optim"
    treebank += options.split()
    run(tagger, "pos", [*treebank, "--composite_deep_biaff_hidden_dim", "8"])
    run(parser, "depparse", [*treebank, "--no_checkpoint", "--no_linearization", "--no_distance"])
    names = write("toy.json", json.dumps([[{"text": w[0], "ner": w[4]} for w in words] for words in SENTENCES]))
    run(ner_tagger, "ner", ["--train_file", names, "--eval_file", names, *small.split()])
    _train_coreference(folder / "en" / "coref" / "toy.pt", work / "bert")
    # Stanza saves in an old format that torch no longer loads safely from 2.16 on. These files are our own.
    for path in folder.glob("en/*/toy.pt"):
        torch.save(torch.load(path, weights_only=False), path)

    english = {processor: {"toy": {}} for processor in PROCESSORS}
    english["packages"] = {"default": dict.fromkeys(PROCESSORS, "toy") | {"lemma": "identity"}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))


def _conllu(words):
    lines = [
        f"{i}\t{word}\t{word}\tX\t{tag}\t_\t{head}\t{relation}\t_\t_\n"
        for i, (word, tag, head, relation, _) in enumerate(words, 1)
    ]
    return "".join(lines) + "\n"


def _token_ends():
    """A digit for each character: 1 ends a word, and 2 a sentence."""
    return "".join(
        "2" if char == "." else "1" if char != " " and following in " ." else "0"
        for char, following in zip(STORY, STORY[1:] + " ", strict=True)
    )


def _train_coreference(path, bert):
    import torch
    from stanza.models.coref.config import Config
    from stanza.models.coref.model import CorefModel
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.manual_seed(0)
    words = [word[0] for sentence in SENTENCES for word in sentence]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    BertTokenizer({piece: i for i, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(bert)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(bert)
    config = dict.fromkeys((field.name for field in dataclasses.fields(Config)), 0) | {
        "device": "cpu",
        "bert_model": str(bert),
        "bert_window_size": 64,
        "tokenizer_kwargs": {},
        "embedding_size": 8,
        "sp_embedding_size": 64,
        "a_scoring_batch_size": 512,
        "hidden_size": 32,
        "n_hidden_layers": 1,
        "rough_k": 50,
    }
    model = CorefModel(config=Config(**config), build_optimizers=False)
    sentence_of = [i for i, sentence in enumerate(SENTENCES) for _ in sentence]
    doc = model.build_doc({"document_id": "wb", "cased_words": words, "sent_id": sentence_of})
    doc["word_clusters"] = [[head for head, _, _ in chain] for chain in CHAINS]
    doc["head2span"] = [mention for chain in CHAINS for mention in chain]
    parts = [module for name, module in model.trainable.items() if name != "bert"]
    optimizer = torch.optim.Adam(torch.nn.ModuleList(parts).parameters(), lr=0.01)
    for _ in range(40):
        result = model.run(doc)
        loss = model._coref_criterion(result.coref_scores, result.coref_y)
        for side, truth in enumerate(result.span_y):
            loss = loss + torch.nn.functional.cross_entropy(result.span_scores[:, :, side], truth)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.save_weights(str(path), save_optimizers=False)
