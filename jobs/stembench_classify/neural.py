"""Trains any network over word vectors."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.errors import Missing
from stembench.workspace import Array, save_json
from stembench_classify.network import Reader, build, for_training, scorer
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Rows, Trained
from stembench_classify.sequences import batches, encoder_and_matrix
from stembench_classify.spec import NetworkSettings

STEPS_TO_TRAIN_FOR = 1000
FEWEST_EPOCHS, MOST_EPOCHS = 2, 12


def epochs_for(steps_per_epoch: int) -> int:
    return max(FEWEST_EPOCHS, min(MOST_EPOCHS, math.ceil(STEPS_TO_TRAIN_FOR / steps_per_epoch)))


def train(
    problem: Problem, settings: NetworkSettings, reader: Reader, dropout: float = 0
) -> Trained:
    assert problem.vectors is not None
    vectors, device = problem.vectors, _start(problem)
    random = np.random.default_rng(problem.seed)
    if problem.refit:
        problem = replace(problem, train=problem.known, validation=Rows([], np.zeros(0)))

    encoder, matrix = encoder_and_matrix(problem, vectors, settings)
    texts, _ = encoder.encode(problem.train.texts, problem.words)
    labels = problem.train.labels.reshape(len(texts), -1).astype(np.int32)
    weights = problem.weights(labels).astype(np.float32)
    threshold = 0.5 if problem.multi_label else None
    steps = math.ceil(len(texts) / settings.batch_size)
    epochs = settings.epochs or epochs_for(steps)
    model = build(matrix, problem, reader, settings.train_vectors, dropout)
    step = _step(model, problem, settings, steps * epochs)
    score_ids = scorer(model, encoder, problem.binary, _on_one_core(problem))

    def score(unseen: list[Array]) -> Array:
        return score_ids(unseen, problem.words)

    def merit(epoch: int) -> tuple[float, float]:
        return curve[epoch][f"validation_{problem.metric}"], -curve[epoch]["validation_loss"]

    curve: list[dict[str, float]] = []
    kept, state, validation_scores = 0, None, None
    for epoch in range(epochs):
        loss, scores = 0.0, None
        shuffled = batches(texts, settings.batch_size, settings.width, random)
        for number, (rows, padded) in enumerate(shuffled):
            loss += float(step(padded, labels[rows], weights[rows])) * len(rows) / len(texts)
            problem.progress((epoch * steps + number + 1) / (epochs * steps))
        curve.append({"loss": loss})
        if not problem.refit:
            scores = score(problem.validation.texts)
            curve[epoch] |= _validate(problem, scores, threshold)
        if problem.refit or not settings.keep_best_epoch or merit(epoch) >= merit(kept):
            kept, state, validation_scores = epoch, model.get_weights(), scores
    model.set_weights(state)

    def save(stem: Path) -> None:
        model.save(f"{stem}.keras")
        encoder.save(stem)
        save_json(Path(f"{stem}-network.json"), {"binary": problem.binary})

    return Trained(
        score=score,
        threshold=threshold,
        validation_scores=validation_scores,
        save=save,
        facts={
            "curve": curve,
            "epoch_kept": kept + 1,
            "parameters": sum(math.prod(weight.shape) for weight in model.trainable_weights),
        },
        chosen={"epochs": kept + 1, "keep_best_epoch": False},
        device=device,
        libraries={"tensorflow": tf.__version__},
    )


def _start(problem: Problem) -> str:
    """Set TensorFlow up to repeat itself, and name the device."""
    has_gpu = bool(tf.config.list_physical_devices("GPU"))
    if problem.needs_gpu and not has_gpu:  # TensorFlow would fall back to the CPU in silence
        raise Missing(
            "a GPU was asked for, but TensorFlow finds none. "
            "Check the node's NVIDIA driver and device plug-in, or run with gpu=false."
        )
    tf.config.threading.set_intra_op_parallelism_threads(problem.threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    keras.utils.clear_session()
    keras.utils.set_random_seed(problem.seed)
    return "gpu" if has_gpu else "cpu"


def _on_one_core(problem: Problem) -> bool:
    return problem.threads == 1 and not tf.config.list_physical_devices("GPU")


def _step(model: keras.Model, problem: Problem, settings: NetworkSettings, steps: int) -> Any:
    """A training step, traced once for batches of any shape."""
    rate = settings.learning_rate
    optimiser = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(rate, steps) if settings.decay else rate
    )
    optimiser.build(model.trainable_weights)
    forward = for_training(model, _on_one_core(problem))

    def losses(labels: tf.Tensor, odds: tf.Tensor) -> tf.Tensor:
        if problem.binary or problem.multi_label:
            return keras.ops.binary_crossentropy(tf.cast(labels, odds.dtype), odds)
        return keras.ops.sparse_categorical_crossentropy(labels[:, 0], odds)[:, None]

    def step(padded: tf.Tensor, labels: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(weights * losses(labels, forward(padded)))
        optimiser.apply(tape.gradient(loss, model.trainable_weights))
        return loss

    padded = labels = tf.TensorSpec((None, None), tf.int32)
    weights = tf.TensorSpec((None, None), tf.float32)
    return tf.function(step, input_signature=[padded, labels, weights], autograph=False)


def _validate(problem: Problem, scores: Array, threshold: float | None) -> dict[str, float]:
    labels, predictions = problem.validation.labels, predict(scores, threshold)
    if problem.multi_label:
        right = np.where(labels, scores, 1 - scores)
    else:
        right = scores[np.arange(len(labels)), labels]
    return {
        "validation_loss": float(-np.log(right.clip(1e-7)).mean()),
        "validation_accuracy": measure("accuracy", labels, predictions),
        f"validation_{problem.metric}": measure(problem.metric, labels, predictions),
    }
