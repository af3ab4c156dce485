from types import SimpleNamespace

from stembench.local.forecast import Forecast


def test_time_left_comes_from_tasks_of_the_same_kind():
    now = 0
    forecast = Forecast(lambda: now)
    first, *embeds = (SimpleNamespace(key=key, kind="embed") for key in "abcde")
    lstm = SimpleNamespace(key="f", kind="lstm")
    forecast.start(first)
    assert forecast.describe([first], jobs=2) == "time left not known yet"

    now = 30
    forecast.advance(first, 0.5)
    assert forecast.describe([first], jobs=2) == "about 30 s left"

    now = 60
    forecast.finish(first)
    assert forecast.describe(embeds, jobs=2) == "about 2 min left"
    assert forecast.describe([*embeds, lstm], jobs=2) == "at least 2 min left"
