"""An LSTM over word vectors."""

import math
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.errors import Missing
from stembench.workspace import Array, save_json
from stembench_classify.problem import Problem, Trained
from stembench_classify.sequences import PADDING, Encoder, batches
from stembench_classify.spec import LstmSettings

STEPS_TO_TRAIN_FOR = 1000
FEWEST_EPOCHS, MOST_EPOCHS = 2, 12
SCORING_BATCH = 256


def epochs_for(steps_per_epoch: int) -> int:
    return max(FEWEST_EPOCHS, min(MOST_EPOCHS, math.ceil(STEPS_TO_TRAIN_FOR / steps_per_epoch)))


def build(matrix: Array, classes: int, settings: LstmSettings) -> keras.Model:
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
    if classes == 2:
        return keras.Model(rows, keras.layers.Dense(1, activation="sigmoid")(state))
    return keras.Model(rows, keras.layers.Dense(classes, activation="softmax")(state))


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
    texts, labels = encoder.encode(problem.train.texts), problem.train.labels
    steps = math.ceil(len(texts) / settings.batch_size)
    epochs = settings.epochs or epochs_for(steps)
    # The last state depends on the padding, so it needs the same amount in every batch.
    width = settings.max_tokens if settings.pooling == "last" else None
    model = build(encoder.matrix, problem.classes, settings)
    step, predict = _graphs(model, problem.classes, settings, steps * epochs)

    def score(unseen: list[Array]) -> Array:
        scores = np.zeros((len(unseen), problem.classes), np.float32)
        for rows, padded in batches(encoder.encode(unseen), SCORING_BATCH, width):
            odds = predict(padded).numpy()
            scores[rows] = np.hstack([1 - odds, odds]) if problem.classes == 2 else odds
        return scores

    curve: list[dict[str, float]] = []
    kept, weights = 0, None
    for epoch in range(epochs):
        loss = 0.0
        for number, (rows, padded) in enumerate(batches(texts, settings.batch_size, width, random)):
            loss += float(step(padded, labels[rows])) * len(rows) / len(texts)
            problem.progress((epoch * steps + number + 1) / (epochs * steps))
        validation = _validate(score(problem.validation.texts), problem.validation.labels)
        curve.append({"loss": loss, **validation})
        if not settings.keep_best_epoch or _merit(curve[epoch]) >= _merit(curve[kept]):
            kept, weights = epoch, model.get_weights()
    model.set_weights(weights)

    def save(stem: Path) -> None:
        model.save(f"{stem}.keras")
        save_json(Path(f"{stem}-words.json"), encoder.words)

    return Trained(
        score=score,
        save=save,
        facts={
            "curve": curve,
            "epoch_kept": kept + 1,
            "validation_accuracy": curve[kept]["validation_accuracy"],
            "parameters": sum(math.prod(weight.shape) for weight in model.trainable_weights),
        },
        device="gpu" if has_gpu else "cpu",
        libraries={"tensorflow": tf.__version__},
    )


def _graphs(model: keras.Model, classes: int, settings: LstmSettings, steps: int) -> Any:
    """A training step and a prediction, each traced once for batches of any shape."""
    rate = settings.learning_rate
    optimiser = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(rate, steps) if settings.decay else rate
    )
    optimiser.build(model.trainable_weights)
    losses = keras.losses
    loss_of = (
        losses.BinaryCrossentropy() if classes == 2 else losses.SparseCategoricalCrossentropy()
    )

    def step(padded: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = loss_of(labels[:, None], model(padded, training=True))
        optimiser.apply(tape.gradient(loss, model.trainable_weights))
        return loss

    padded, labels = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.int32)
    return (
        tf.function(step, input_signature=[padded, labels], autograph=False),
        tf.function(lambda rows: model(rows), input_signature=[padded], autograph=False),
    )


def _validate(scores: Array, labels: Array) -> dict[str, float]:
    right = scores[np.arange(len(labels)), labels]
    return {
        "validation_loss": float(-np.log(right.clip(1e-7)).mean()),
        "validation_accuracy": float((scores.argmax(axis=1) == labels).mean()),
    }


def _merit(epoch: dict[str, float]) -> tuple[float, float]:
    return epoch["validation_accuracy"], -epoch["validation_loss"]
