"""Load the pretrained models, from the Hugging Face hub or a directory, for local inference."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax

from knnlib.classroom.extraction.extractor import Extractor
from knnlib.exceptions import UsageError, import_optional_dependency
from knnlib.matching import Floats

MODEL = "cross-encoder/nli-deberta-v3-base"
TOPIC_MODEL = "sentence-transformers/all-mpnet-base-v2"
# The hub commits at which docs/extraction.md measures these models.
REVISIONS = {
    MODEL: "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    TOPIC_MODEL: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    # The entailment model that scored the features of datasets.load_cohort.
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
}
_MAX_TOKENS = 512
_BATCH_SIZE = 20  # pairs


def resolve_model(name: str) -> tuple[str, str | None]:
    """Return a model's directory and None, or its name on the hub and the revision to load.

    The revision is the one in ``NAME@REVISION``, else the one in ``REVISIONS``, else ``"main"``.
    """
    if (directory := Path(name).expanduser()).is_dir():
        return str(directory), None
    repository, _, revision = name.partition("@")
    return repository, revision or REVISIONS.get(repository, "main")


class _PretrainedModel:
    """A tokenizer and its network. Remote code in a model's repository is never executed."""

    def __init__(self, name: str, auto_class_name: str) -> None:
        self._torch = import_optional_dependency("torch", "extract")
        transformers = import_optional_dependency("transformers", "extract")
        transformers.logging.set_verbosity_error()
        source, revision = resolve_model(name)
        options = {"revision": revision, "trust_remote_code": False}
        auto_class = getattr(transformers, auto_class_name)
        try:
            self.network, loading_info = auto_class.from_pretrained(
                source, dtype=self._torch.float32, output_loading_info=True, **options
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
        except Exception as error:  # the hub, tokenizer and weight loaders share no exception class
            cause = str(error).partition("\n")[0]
            raise UsageError(
                f"Could not load the model {name}. Expected the directory of a saved model, or a "
                "name on the Hugging Face hub (its first use requires network access). "
                f"Cause: {cause}"
            ) from error
        # Transformers initialises missing weights at random, and builds an empty vocabulary if the
        # tokenizer files are missing. Either would give meaningless scores. The pooler is unused.
        lacks_weights = any("pooler" not in key for key in loading_info["missing_keys"])
        lacks_vocabulary = len(self._tokenizer) <= len(self._tokenizer.all_special_tokens) + 2
        if lacks_weights or lacks_vocabulary:
            missing_component = "some weights" if lacks_weights else "its tokenizer"
            raise UsageError(
                f"The model {name} lacks {missing_component}: its files are incomplete, "
                f"or it is not compatible with {auto_class_name}."
            )

    def run_inference(self, *texts: Sequence[str]) -> tuple[Floats, Floats]:
        """Return the network's first output, and the mask of tokens that are not padding."""
        batch: Any = self._tokenizer(
            *map(list, texts),
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            split_special_tokens=True,  # tokenize a literal "[SEP]" or "</s>" as plain text
            return_tensors="pt",
        )
        with self._torch.inference_mode():
            output = self.network(**batch)[0]
        return output.double().numpy(), batch["attention_mask"].double().numpy()


class EmbeddingModel(_PretrainedModel):
    """A sentence-embedding model with mean pooling over tokens."""

    def __init__(self, name: str = TOPIC_MODEL) -> None:
        super().__init__(name, "AutoModel")

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text."""
        token_embeddings, attention_mask = self.run_inference(texts)
        embeddings = (token_embeddings * attention_mask[..., None]).sum(axis=1)
        return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)


class EntailmentModel(_PretrainedModel):
    """A natural-language-inference model, with or without a contradiction label."""

    def __init__(self, name: str = MODEL) -> None:
        super().__init__(name, "AutoModelForSequenceClassification")
        label_indices = {label.lower(): i for i, label in self.network.config.id2label.items()}
        negative_index = label_indices.get("contradiction", label_indices.get("not_entailment"))
        if "entailment" not in label_indices or negative_index is None:
            raise UsageError(
                f"The model {name} must have the labels entailment and either contradiction or "
                f"not_entailment; got {', '.join(label_indices)}. Use a model trained for "
                f"natural-language inference, such as {MODEL}."
            )
        self._output_columns = [label_indices["entailment"], negative_index]

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Return the log-probabilities of entailment and contradiction, of shape (n_pairs, 2)."""
        # Batching pairs of similar length reduces padding.
        order = np.argsort([len(premise) + len(hypothesis) for premise, hypothesis in pairs])
        batch_logits = []
        for indices in np.array_split(order, math.ceil(len(pairs) / _BATCH_SIZE)):
            premises, hypotheses = zip(*(pairs[i] for i in indices), strict=True)
            logits, _ = self.run_inference(premises, hypotheses)
            batch_logits.append(logits)
        log_probabilities = log_softmax(np.vstack(batch_logits), axis=1)
        return log_probabilities[np.ix_(np.argsort(order), self._output_columns)]


def load_extractor(model: str = MODEL, topic_model: str = TOPIC_MODEL) -> Extractor:
    """Build an `Extractor` from two models, each ``NAME[@REVISION]`` on the hub or a directory."""
    entail = EntailmentModel(model)
    return Extractor(EmbeddingModel(topic_model), entail)
