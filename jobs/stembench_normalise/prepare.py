"""The prepare stage: turns a dataset, a corpus or a file of vectors into baseline tokens."""

import json
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from stembench.errors import BadInput
from stembench.workspace import Array, Facts, Workspace, save_json
from stembench_normalise.baseline import Coded, Coder, write_tokens
from stembench_normalise.prepare_dataset import prepare_dataset
from stembench_normalise.reading.planned import files_of, origin_of, rows_of
from stembench_normalise.reading.vectors import entries
from stembench_normalise.tokeniser import Tokeniser


def prepare(workspace: Workspace) -> Facts:
    tokenise = Tokeniser(**workspace.settings.get("cleaning", {}))
    if "rows" in workspace.task.files:
        return prepare_dataset(workspace, tokenise)
    if "vectors" in workspace.task.files:
        return _prepare_vectors(workspace, tokenise)
    coder = Coder(tokenise)
    facts = write_tokens(_documents(workspace, coder), coder, workspace.out)
    if not facts["tokens"]:
        raise BadInput(f"{origin_of(workspace, 'corpus')}: no text has a word. Check its `text:`.")
    return facts


def _documents(workspace: Workspace, coder: Coder) -> Iterator[Coded]:
    with ExitStack() as files:
        raw = None
        if workspace.settings.get("keep_texts"):  # only for a step that needs them: they are large
            raw = files.enter_context((workspace.out / "texts.jsonl").open("w", encoding="utf-8"))
        for row in rows_of(workspace, "corpus"):
            # A step that reads the text itself may find words where cleaning leaves none.
            if (coded := coder.code(row.text)).ids or (raw and row.text.strip()):
                yield coded
                if raw:
                    print(json.dumps(row.text, ensure_ascii=False), file=raw)


def _prepare_vectors(workspace: Workspace, tokenise: Tokeniser) -> Facts:
    """Each word is a text of its own, so that methods treat the file as they do a corpus."""
    vectors: dict[str, Array] = {}
    for file, reading in files_of(workspace, "vectors"):
        for entry, vector in entries(file, reading, workspace.scratch):
            match tokenise(entry):
                # "Paris" stands in for "paris" unless that is there too; "paris.com" never does.
                case [word] if word == entry or (word == entry.lower() and word not in vectors):
                    vectors[word] = vector
            if len(vectors) == reading["max_words"]:
                break
    if not vectors:
        raise BadInput(f"{origin_of(workspace, 'vectors')}: none of its entries is a word.")
    np.save(workspace.out / "vectors.npy", np.array(list(vectors.values()), np.float32))
    save_json(workspace.out / "texts.json", list(vectors))
    coder = Coder(tokenise)
    return write_tokens(map(coder.code, vectors), coder, workspace.out)
