"""An LSTM over word vectors."""

import math
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.errors import Missing
from stembench.workspace import Array, save_json
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Trained
from stembench_classify.sequences import PADDING, Encoder, batches
from stembench_classify.spec import LstmSettings

STEPS_TO_TRAIN_FOR = 1000
FEWEST_EPOCHS, MOST_EPOCHS = 2, 12
SCORING_BATCH = 256


def epochs_for(steps_per_epoch: int) -> int:
    return max(FEWEST_EPOCHS, min(MOST_EPOCHS, math.ceil(STEPS_TO_TRAIN_FOR / steps_per_epoch)))


def build(matrix: Array, problem: Problem, settings: LstmSettings) -> keras.Model:
    rows = keras.Input((None,), dtype="int32")
    embedding = keras.layers.Embedding(
        *matrix.shape, embeddings_initializer="zeros", weights=matrix
    )
    embedding.trainable = settings.train_vectors
    pooled = settings.pooling == "max"
    state = keras.layers.LSTM(settings.units, return_sequences=pooled)(embedding(rows))
    if pooled:
        # Padding comes last and so changes no earlier output: only the pooling needs a mask.
        real = keras.ops.expand_dims(keras.ops.not_equal(rows, PADDING), -1)
        state = keras.ops.max(keras.ops.where(real, state, -1.0), axis=1)
    outputs = 1 if problem.binary else problem.classes
    activation = "sigmoid" if problem.binary or problem.multi_label else "softmax"
    return keras.Model(rows, keras.layers.Dense(outputs, activation=activation)(state))


def train(problem: Problem, settings: LstmSettings) -> Trained:
    assert problem.vectors is not None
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
    random = np.random.default_rng(problem.seed)

    encoder = Encoder(problem, problem.vectors, settings)
    texts = encoder.encode(problem.train.texts)
    labels = problem.train.labels.reshape(len(texts), -1).astype(np.int32)
    weights = problem.weights(labels).astype(np.float32)
    threshold = 0.5 if problem.multi_label else None
    steps = math.ceil(len(texts) / settings.batch_size)
    epochs = settings.epochs or epochs_for(steps)
    # The last state depends on the padding, so it needs the same amount in every batch.
    width = settings.max_tokens if settings.pooling == "last" else None
    model = build(encoder.matrix, problem, settings)
    step, forward = _graphs(model, problem, settings, steps * epochs)

    def score(unseen: list[Array]) -> Array:
        scores = np.zeros((len(unseen), problem.classes), np.float32)
        for rows, padded in batches(encoder.encode(unseen), SCORING_BATCH, width):
            odds = forward(padded).numpy()
            scores[rows] = np.hstack([1 - odds, odds]) if problem.binary else odds
        return scores

    def merit(epoch: int) -> tuple[float, float]:
        return curve[epoch][f"validation_{problem.metric}"], -curve[epoch]["validation_loss"]

    curve: list[dict[str, float]] = []
    kept, state = 0, None
    for epoch in range(epochs):
        loss = 0.0
        for number, (rows, padded) in enumerate(batches(texts, settings.batch_size, width, random)):
            loss += float(step(padded, labels[rows], weights[rows])) * len(rows) / len(texts)
            problem.progress((epoch * steps + number + 1) / (epochs * steps))
        validation = _validate(problem, score(problem.validation.texts), threshold)
        curve.append({"loss": loss, **validation})
        if not settings.keep_best_epoch or merit(epoch) >= merit(kept):
            kept, state = epoch, model.get_weights()
    model.set_weights(state)

    def save(stem: Path) -> None:
        model.save(f"{stem}.keras")
        save_json(Path(f"{stem}-words.json"), encoder.words)

    return Trained(
        score=score,
        threshold=threshold,
        validation_scores=score(problem.validation.texts),
        save=save,
        facts={
            "curve": curve,
            "epoch_kept": kept + 1,
            "parameters": sum(math.prod(weight.shape) for weight in model.trainable_weights),
        },
        device="gpu" if has_gpu else "cpu",
        libraries={"tensorflow": tf.__version__},
    )


def _graphs(model: keras.Model, problem: Problem, settings: LstmSettings, steps: int) -> Any:
    """A training step and a prediction, each traced once for batches of any shape."""
    rate = settings.learning_rate
    optimiser = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(rate, steps) if settings.decay else rate
    )
    optimiser.build(model.trainable_weights)

    def losses(labels: tf.Tensor, odds: tf.Tensor) -> tf.Tensor:
        if problem.binary or problem.multi_label:
            return keras.ops.binary_crossentropy(tf.cast(labels, odds.dtype), odds)
        return keras.ops.sparse_categorical_crossentropy(labels[:, 0], odds)[:, None]

    def step(padded: tf.Tensor, labels: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(weights * losses(labels, model(padded, training=True)))
        optimiser.apply(tape.gradient(loss, model.trainable_weights))
        return loss

    padded = labels = tf.TensorSpec((None, None), tf.int32)
    weights = tf.TensorSpec((None, None), tf.float32)
    return (
        tf.function(step, input_signature=[padded, labels, weights], autograph=False),
        tf.function(lambda rows: model(rows), input_signature=[padded], autograph=False),
    )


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
